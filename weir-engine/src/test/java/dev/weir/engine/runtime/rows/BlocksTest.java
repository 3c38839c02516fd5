package dev.weir.engine.runtime.rows;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlocksTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void rowsOfAnyLengthComeBackByteForByte(int seed) {
    Random random = new Random(seed);
    UnsafeProjection write =
        Rows.projection(List.of(DataTypes.LongType, DataTypes.BinaryType, DataTypes.DoubleType), 0);
    List<UnsafeRow> rows = new ArrayList<>();
    List<byte[]> blocks = new ArrayList<>();
    BlockWriter writer = new BlockWriter((byte) 0);
    for (int count = 0; count < 3000; count++) {
      byte[] bytes = new byte[random.nextInt(random.nextInt(500) == 0 ? 2_000_000 : 100)];
      random.nextBytes(bytes);
      Object[] values = {
        random.nextLong() >> random.nextInt(64),
        random.nextBoolean() ? null : bytes,
        random.nextInt(3) / 2.0
      };
      rows.add(write.apply(new GenericInternalRow(values)).copy());
      writer.add(rows.get(count));
      if (writer.isFull() || random.nextInt(700) == 0) {
        blocks.add(writer.take());
      }
    }
    blocks.add(writer.take());
    assertThat(
            Streams.stream(new BlockReader(3).rows(blocks.iterator()))
                .map(UnsafeRow::copy)
                .toList())
        .isEqualTo(rows);
  }
}

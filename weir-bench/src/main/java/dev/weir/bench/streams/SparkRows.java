package dev.weir.bench.streams;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/** Hashes a batch's rows in the tasks that compute them, for Weir and Spark alike. */
final class SparkRows {
  private SparkRows() {}

  static Checksum checksum(Dataset<Row> batch) {
    boolean changelog = batch.columns()[0].equals("_op");
    DataType[] types = typesOf(batch);
    Checksum total = new Checksum();
    inTasks(
            batch,
            rows -> {
              Checksum checksum = new Checksum();
              while (rows.hasNext()) {
                InternalRow row = rows.next();
                long hash = hash(row, types, changelog ? 2 : 0, types.length);
                if (changelog && row.getUTF8String(0).getByte(0) == '-') {
                  checksum.retract(hash);
                } else {
                  checksum.add(hash);
                }
              }
              return checksum;
            })
        .forEach(total::addAll);
    return total;
  }

  /** Returns, for each task, the hashes of each row's first column and of all of it, in turn. */
  static List<long[]> keyedHashes(Dataset<Row> batch) {
    DataType[] types = typesOf(batch);
    return inTasks(
        batch,
        rows -> {
          LongStream.Builder hashes = LongStream.builder();
          rows.forEachRemaining(
              row -> hashes.add(hash(row, types, 0, 1)).add(hash(row, types, 0, types.length)));
          return hashes.build().toArray();
        });
  }

  private static DataType[] typesOf(Dataset<Row> batch) {
    return Stream.of(batch.schema().fields()).map(StructField::dataType).toArray(DataType[]::new);
  }

  private static <T extends Serializable> List<T> inTasks(
      Dataset<Row> batch, Function<Iterator<InternalRow>, T> task) {
    return batch
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(rows -> List.of(task.call(rows)).iterator())
        .collect();
  }

  private static long hash(InternalRow row, DataType[] types, int from, int to) {
    long hash = 0;
    for (int column = from; column < to; column++) {
      hash = Checksum.hash(hash, row.isNullAt(column) ? null : row.get(column, types[column]));
    }
    return hash;
  }
}

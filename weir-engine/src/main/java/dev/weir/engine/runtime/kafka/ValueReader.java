package dev.weir.engine.runtime.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.runtime.stream.StreamException;
import dev.weir.engine.runtime.text.MalformedRecordException;
import dev.weir.engine.runtime.text.SideFile;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Decodes the Kafka values of one task. */
public final class ValueReader {
  private final Function<byte[], InternalRow> decoder;
  private final Option<SideFile> side;

  public ValueReader(ValueFormat format, StructType fields, Option<SideFile> side) {
    this.decoder = format.decoderOf(fields);
    this.side = side;
  }

  /** Returns a row that holds until the next call; none for a tombstone or a diverted event. */
  public Option<InternalRow> read(
      byte @Nullable [] value, @Nullable UTF8String topic, int partition, long offset) {
    if (value == null) {
      return Option.empty();
    }
    try {
      return Option.apply(decoder.apply(value));
    } catch (MalformedRecordException malformed) {
      String place = "topic " + topic + ", partition " + partition + ", offset " + offset;
      String reason = String.valueOf(malformed.getMessage());
      if (side.isEmpty()) {
        throw new StreamException(
            place + ": " + reason + "; sidePath on a stream's save sets such events aside");
      }
      side.get().write(place, reason, new String(value, UTF_8));
      return Option.empty();
    }
  }
}

package dev.weir.engine.runtime.kafka;

import dev.weir.engine.runtime.csv.CsvDecoder;
import dev.weir.engine.runtime.json.JsonDecoder;
import dev.weir.engine.runtime.text.ReadOptions;
import java.io.Serializable;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** How a topic's values are written, and all the fields that they hold. */
public record ValueFormat(Syntax syntax, StructType schema, ReadOptions options)
    implements Serializable {
  /** The choices of {@code valueFormat}. */
  public enum Syntax {
    JSON,
    CSV
  }

  Function<byte[], InternalRow> decoderOf(StructType fields) {
    if (syntax == Syntax.CSV) {
      return new CsvDecoder(options, schema, fields)::decode;
    }
    return new JsonDecoder(options, fields)::decode;
  }
}

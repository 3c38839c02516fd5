package dev.weir.engine.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Stops a save whose encoding lacks a character in the data. Spark would write a question mark. */
final class Encodable {
  private Encodable() {}

  static Dataset<Row> checked(Dataset<Row> table, Charset charset) {
    if (charset.contains(UTF_8)) {
      return table;
    }
    // Spark's encode function fails on such a character, and gives null only for null.
    Column text = functions.to_json(functions.struct(functions.col("*")));
    return table.filter(functions.length(functions.encode(text, charset.name())).geq(0));
  }
}

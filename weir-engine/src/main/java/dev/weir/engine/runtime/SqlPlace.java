package dev.weir.engine.runtime;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.trees.Origin;

/** A place in a query's text, which travels with an expression so that its failures can name it. */
public record SqlPlace(String sql, int offset) implements Serializable {
  public static SqlPlace of(Origin origin) {
    return new SqlPlace(
        Scala.optional(origin.sqlText()).orElse(""),
        (Integer) Scala.optional(origin.startIndex()).orElse(0));
  }
}

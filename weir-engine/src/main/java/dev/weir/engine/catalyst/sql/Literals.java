package dev.weir.engine.catalyst.sql;

import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Writes values as SQL. */
public final class Literals {
  private Literals() {}

  /** Returns a literal that keeps the type of a value from a {@link Row}. */
  public static String of(@Nullable Object value, DataType type) {
    // In brackets, so that a minus sign cannot join the one before it into a comment.
    return "(" + Literal.create(value, type).sql() + ")";
  }
}

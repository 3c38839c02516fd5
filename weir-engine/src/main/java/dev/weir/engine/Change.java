package dev.weir.engine;

import java.util.stream.Stream;
import org.apache.spark.sql.Row;

/**
 * One entry of a table's changelog.
 *
 * @param batch a rising number; the table is consistent once all of a batch is applied
 * @param row the table's own columns
 */
public record Change(Kind kind, long batch, Row row) {
  /** Flink's row kinds. */
  public enum Kind {
    INSERT("+I"),
    UPDATE_BEFORE("-U"),
    UPDATE_AFTER("+U"),
    DELETE("-D");

    private final String symbol;

    Kind(String symbol) {
      this.symbol = symbol;
    }

    static Kind of(String symbol) {
      return Stream.of(values())
          .filter(kind -> kind.symbol.equals(symbol))
          .findFirst()
          .orElseThrow();
    }
  }

  /** Tells whether the row enters the table or leaves it: the flag of Flink's retract streams. */
  public boolean adds() {
    return kind == Kind.INSERT || kind == Kind.UPDATE_AFTER;
  }

  /** Returns it as Flink prints it, such as {@code -U[x, 1]}. */
  @Override
  public String toString() {
    return row.mkString(kind.symbol + "[", ", ", "]");
  }
}

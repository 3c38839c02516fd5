package dev.weir.lang.results;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;

/**
 * Receives a script's result, if it has one: its columns, then each row, then the end. A stream
 * does all three for each batch.
 */
public interface ResultSink {
  /** Returns how many rows are wanted at most, or empty for all. */
  default OptionalInt mostRows() {
    return OptionalInt.empty();
  }

  /** Tells whether a row has a member for a null too. */
  default boolean keepsNulls() {
    return true;
  }

  /** Tells whether it takes the endless result of a stream. */
  default boolean followsStreams() {
    return true;
  }

  /** Hears the columns in full, as Spark writes a schema in JSON, before each {@link #start}. */
  default void schema(String json) {}

  void start(List<Column> columns) throws IOException;

  /** Takes a row as a JSON object with one member per column, in order, nulls included. */
  void row(String json) throws IOException;

  void end() throws IOException;
}

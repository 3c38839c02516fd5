package dev.weir.engine.core;

import dev.weir.lang.text.Position;

/** A statement names a table that does not exist. */
public final class UnknownTableException extends RuntimeException {
  private final String table;
  private final transient Position position;

  public UnknownTableException(String table, Position position) {
    super("unknown table '" + table + "'");
    this.table = table;
    this.position = position;
  }

  public String table() {
    return table;
  }

  public Position position() {
    return position;
  }
}

package dev.weir.engine.catalyst.stream;

/** What a stream's sink is given for each batch. */
public enum OutputMode {
  /** New rows, none of which will change. */
  APPEND,
  /** The rows that are new or changed. */
  UPDATE,
  /** The whole result. */
  COMPLETE,
  /** Every change, with the columns {@code _op} and {@code _batch}. */
  CHANGELOG
}

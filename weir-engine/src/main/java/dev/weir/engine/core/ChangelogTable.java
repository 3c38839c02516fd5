package dev.weir.engine.core;

/**
 * Why a table cannot take a changelog by key, whatever the store. It must have had every change and
 * hold nothing else, or a key that two rows share could not be told from one that was there before.
 */
public final class ChangelogTable {
  private static final String START_AGAIN =
      "start again with save overwrite and another checkpointLocation";

  private ChangelogTable() {}

  public static IllegalArgumentException hasOtherRows(String table) {
    return new IllegalArgumentException(
        "the table %s has rows already, and a new changelog must start from none; save overwrite removes them"
            .formatted(table));
  }

  public static IllegalArgumentException lacksTheStart(String table) {
    return new IllegalArgumentException(
        "the table %s was not filled from this checkpoint, and would lack its earlier changes; %s"
            .formatted(table, START_AGAIN));
  }

  public static IllegalArgumentException isOutOfStep(String table, long written, long next) {
    return new IllegalArgumentException(
        "the table %s has this stream's changes up to batch %d, and the next to come is batch %d; %s"
            .formatted(table, written, next, START_AGAIN));
  }
}

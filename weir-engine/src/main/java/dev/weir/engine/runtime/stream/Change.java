package dev.weir.engine.runtime.stream;

import org.apache.spark.unsafe.types.UTF8String;

/** The kinds of row in a changelog. */
public enum Change {
  INSERT("+I"),
  OLD_VALUE("-U"),
  NEW_VALUE("+U"),
  DELETE("-D");

  /** The number of an insert that a union has mixed into a changelog. */
  public static final long NEVER_TAKEN_BACK = -1;

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes its bytes.
  private final UTF8String symbol;

  Change(String symbol) {
    this.symbol = UTF8String.fromString(symbol);
  }

  public UTF8String symbol() {
    return symbol;
  }

  static boolean takesBack(UTF8String symbol) {
    return symbol.getByte(0) == '-';
  }
}

package dev.weir.engine.runtime.stream;

/** The kinds of row in a changelog. */
public enum Change {
  INSERT("+I"),
  OLD_VALUE("-U"),
  NEW_VALUE("+U"),
  DELETE("-D");

  private final String symbol;

  Change(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }
}

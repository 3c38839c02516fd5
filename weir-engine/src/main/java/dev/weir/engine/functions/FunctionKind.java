package dev.weir.engine.functions;

/** What a function is to SQL. */
enum FunctionKind {
  UDF("a scalar function"),
  UDAF("an aggregate"),
  UDTF("a table function"),
  UDTAF("a table aggregate");

  private final String description;

  FunctionKind(String description) {
    this.description = description;
  }

  String description() {
    return description;
  }
}

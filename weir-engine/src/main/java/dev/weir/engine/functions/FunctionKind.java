package dev.weir.engine.functions;

/** What a function is to SQL. */
enum FunctionKind {
  UDF,
  UDAF
}

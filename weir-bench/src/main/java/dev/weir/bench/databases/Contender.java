package dev.weir.bench.databases;

/** An engine's way with a table of orders. Rows to write are given as a query in Spark's SQL. */
interface Contender {
  void append(String rows, String url, String table) throws Exception;

  void upsert(String rows, String url, String table) throws Exception;

  /** Returns the one value of a query over the table, which it calls {@code orders}. */
  String read(String query, String url, String table, long rows) throws Exception;
}

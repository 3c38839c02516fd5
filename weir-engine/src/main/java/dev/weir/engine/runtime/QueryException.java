package dev.weir.engine.runtime;

/** A mistake that Weir, rather than Spark, finds in a query or in a value it meets. */
public final class QueryException extends RuntimeException {
  private final SqlPlace place;

  public QueryException(SqlPlace place, String message) {
    super(message);
    this.place = place;
  }

  public SqlPlace place() {
    return place;
  }
}

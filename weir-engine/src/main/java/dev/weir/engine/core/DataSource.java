package dev.weir.engine.core;

/** A format that {@code load} reads. */
public interface DataSource extends Declaration {
  /** Checks what it can without Spark, and returns the step that gives the table. */
  Step load(Invocation invocation);

  /** Tells whether the data itself names its columns, so that no way of reading it renames them. */
  default boolean storesColumnNames() {
    return false;
  }
}

package dev.weir.engine.core;

/** A format that {@code load} reads. */
public interface DataSource extends Declaration {
  /** Checks what it can without Spark, and returns the step that gives the table. */
  Step load(Invocation invocation);
}

package dev.weir.engine.core;

/** A batch script inside a statement. Each run starts from the variables that the statement saw. */
public interface NestedScript {
  void check();

  void dryRun(Workspace workspace);

  void run(Workspace workspace);
}

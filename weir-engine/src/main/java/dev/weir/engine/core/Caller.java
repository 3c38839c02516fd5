package dev.weir.engine.core;

import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.Optional;

/** The statement that asked for some work, and the way to tell its user how that goes. */
public interface Caller {
  Span statement();

  void notice(String message);

  /** Says what long work is under way, for a line that is drawn over. Empty text says none is. */
  void working(String activity);

  /** Returns a text without the passwords and other secrets that the engine knows. */
  String masked(String text);

  /** Returns the variable {@code streamName}, which makes a script a stream. */
  Optional<String> streamName();

  /** Describes a stream of this statement, as {@code !show jobs} lists it. */
  Job streamJob(String name, String id);

  void started(RunningStream stream);

  /** Reads an option's value as a script, whose mistakes are reported where it was written. */
  NestedScript nest(Rendered code);

  /** Returns what a statement with this path and no options would be given. */
  Invocation invocation(Rendered path);
}

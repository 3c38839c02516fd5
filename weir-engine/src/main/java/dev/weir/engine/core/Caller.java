package dev.weir.engine.core;

import dev.weir.engine.files.Locations;
import dev.weir.lang.run.Turn;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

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

  /** Runs something, in another thread, if the script is cancelled before it ends. */
  void whenCancelled(Runnable stop);

  /** Reads an option's value as a script, whose mistakes are reported where it was written. */
  NestedScript nest(Rendered code);

  /** Returns what a statement with this path and no options would be given. */
  Invocation invocation(Rendered path);

  /** Returns the script's variables, as this statement sees them. */
  Turn turn();

  Locations locations();

  Host host();

  /** Returns the database in which a table with no other is looked for. */
  String database();

  /** Returns a setting as the engine or an earlier statement gave it. */
  Optional<String> setting(String name);

  /** Returns those who wait to hear of the script's next stream, which takes them all. */
  List<StreamListener> listenersOfNextStream();

  /** Returns the name or alias by which a command was called. */
  String commandName();

  /** Has a check of the script look at the syntax of some SQL. */
  void checkSql(Rendered sql);

  Optional<Result> previousResult();

  void asserted(Assertion outcome);

  /** Offers work that needs no Spark and that the statement would do anyway, such as compiling. */
  void whileSparkStarts(Consumer<UserJars> work);

  /** Runs something when the script has ended, whether or not it failed. */
  void whenScriptEnds(Runnable cleanUp);
}

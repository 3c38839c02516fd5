package dev.weir.engine.core;

import dev.weir.lang.template.Text;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What the program around a script offers it. A server offers all of this, others none. */
public interface Host {
  Host NONE = new Host() {};

  /** Some of the user's log, and the offset at which more will follow. */
  record LogPage(long next, List<String> lines) {}

  /** Stores what must outlast the process. */
  interface Keeper {
    void keepVariable(String name, Text value);

    void forgetVariable(String name);

    void keepFunction(String name, Recipe recipe);

    /** Returns whether it was kept. */
    boolean forgetFunction(String name);

    void keepStream(RunningStream stream, Recipe recipe);
  }

  /** Returns the job that the script runs as. */
  default Optional<Job> job() {
    return Optional.empty();
  }

  /** Returns the user's scripts that run or wait. */
  default List<Job> scripts() {
    return List.of();
  }

  /** Returns the user's streams, in whichever session they were started. */
  default List<RunningStream> streams() {
    return List.of();
  }

  /** Throws if the user may not start another stream. */
  default void admitStream() {}

  /** Stops those of the user's scripts and streams that have this name or id, if there are any. */
  default boolean kill(String nameOrId) throws IOException {
    return false;
  }

  /** A negative offset asks for the end. */
  default LogPage log(long offset) {
    return new LogPage(0, List.of());
  }

  /** Returns the path, the methods and the description of each call of the HTTP API. */
  default List<List<String>> endpoints() {
    return List.of();
  }

  default Optional<String> homeOf(String owner) {
    return Optional.empty();
  }

  /** Returns a {@code context.} parameter of the call. Scripts use these, and cannot read them. */
  default Optional<String> client(String parameter) {
    return Optional.empty();
  }

  default boolean allowsIncludes() {
    return true;
  }

  default Optional<Keeper> keeper() {
    return Optional.empty();
  }
}

package dev.weir.engine.script;

import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** A call of the Java API, which runs as a statement would and fails with the same messages. */
public final class JavaCall {
  /** What the call does. */
  @FunctionalInterface
  public interface Work<T> {
    T in(Workspace workspace) throws IOException;
  }

  private final Workspace workspace;
  private final Position place;
  private final String name;

  /** Takes the name of the table or function that the method was called for. */
  public JavaCall(SessionContext session, String method, String name) {
    this.workspace = session.workspace().get();
    this.place = new Source("Session." + method, name).at(0);
    this.name = name;
  }

  public Rendered name() {
    return new Rendered.Builder(place).computed(name, place).build();
  }

  public <T> T run(Work<T> work) {
    try {
      return workspace
          .sql()
          .within(
              UUID.randomUUID().toString(), Instant.now(), Optional.empty(), () -> unchecked(work));
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      throw explain(failure);
    }
  }

  public ScriptException explain(Throwable failure) {
    return Failures.in(workspace).explain(failure, place);
  }

  private <T> T unchecked(Work<T> work) {
    try {
      return work.in(workspace);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

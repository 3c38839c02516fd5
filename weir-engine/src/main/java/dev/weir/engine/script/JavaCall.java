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

  /** Takes the name of the table or function that the method was called for. */
  public JavaCall(SessionContext session, String method, String name) {
    this(session, new Source("Session." + method, name));
  }

  private JavaCall(SessionContext session, Source argument) {
    this.workspace = session.workspace().get();
    this.place = argument.at(0);
  }

  /** Returns a call whose mistakes are shown in the text of one of its parameters. */
  public static JavaCall on(SessionContext session, String parameter, String text) {
    return new JavaCall(session, new Source(parameter, text));
  }

  public Rendered name() {
    return new Rendered.Builder(place).written(place.source().whole()).build();
  }

  public Rendered text(String part) {
    return new Rendered.Builder(place).computed(part, place).build();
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

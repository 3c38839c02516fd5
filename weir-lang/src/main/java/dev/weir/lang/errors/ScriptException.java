package dev.weir.lang.errors;

import static java.util.stream.Collectors.joining;

import dev.weir.lang.text.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a script because of one or more mistakes in it or in its data. */
public final class ScriptException extends RuntimeException {
  private final transient List<Diagnostic> diagnostics;

  public ScriptException(Position position, String message) {
    this(new Diagnostic(position, message));
  }

  public ScriptException(Position position, String message, String note) {
    this(new Diagnostic(position, message).withNote(note));
  }

  public ScriptException(Diagnostic diagnostic) {
    this(List.of(diagnostic), null);
  }

  public ScriptException(List<Diagnostic> diagnostics, @Nullable Throwable cause) {
    super(null, cause);
    this.diagnostics = List.copyOf(diagnostics);
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  @Override
  public String getMessage() {
    return diagnostics.stream()
        .map(diagnostic -> diagnostic.position() + ": " + diagnostic.message())
        .collect(joining("\n"));
  }
}

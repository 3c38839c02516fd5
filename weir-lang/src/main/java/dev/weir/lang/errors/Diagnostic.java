package dev.weir.lang.errors;

import dev.weir.lang.text.Position;
import java.util.List;
import java.util.stream.Stream;

/** One mistake in a script: its place, its cause, and notes such as the way to mend it. */
public record Diagnostic(Position position, String message, List<String> notes) {
  public Diagnostic(Position position, String message) {
    this(position, message, List.of());
  }

  /** An empty note adds nothing. */
  public Diagnostic withNote(String note) {
    if (note.isEmpty()) {
      return this;
    }
    return new Diagnostic(
        position, message, Stream.concat(notes.stream(), Stream.of(note)).toList());
  }
}

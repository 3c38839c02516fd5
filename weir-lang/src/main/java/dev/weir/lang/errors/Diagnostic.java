package dev.weir.lang.errors;

import dev.weir.lang.text.CallSite;
import dev.weir.lang.text.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One mistake in a script: its place, its cause, and notes such as the way to mend it. */
public record Diagnostic(Position position, String message, List<String> notes) {
  private static final int SHOWN_AT_EACH_END = 4;

  public Diagnostic(Position position, String message) {
    this(position, message, List.of());
  }

  /** An empty note adds nothing. */
  public Diagnostic withNote(String note) {
    return note.isEmpty() ? this : withNotes(List.of(note));
  }

  public Diagnostic withNotes(List<String> more) {
    return new Diagnostic(position, message, Stream.concat(notes.stream(), more.stream()).toList());
  }

  /** Describes the includes and macros that led to a place, leaving out the middle of many. */
  public static List<String> chainTo(Position place) {
    List<String> chain =
        new ArrayList<>(place.callSites().stream().map(CallSite::toString).toList());
    int left = chain.size() - 2 * SHOWN_AT_EACH_END;
    if (left > 1) {
      chain.subList(SHOWN_AT_EACH_END, SHOWN_AT_EACH_END + left).clear();
      chain.add(SHOWN_AT_EACH_END, "... " + left + " more");
    }
    return chain;
  }
}

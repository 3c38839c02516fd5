package dev.weir.lang.errors;

import static java.util.stream.Collectors.joining;

import dev.weir.lang.text.DisplayWidth;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Span;
import java.util.List;
import java.util.stream.Stream;

/** Lays out a mistake for people: the cause, the place, and the line with a caret under it. */
public final class DiagnosticPrinter {
  private static final int CONTEXT_CHARACTERS = 100;
  private static final int MOST_SHOWN = 20;

  private final Secrets secrets;

  public DiagnosticPrinter(Secrets secrets) {
    this.secrets = secrets;
  }

  public String format(List<Diagnostic> diagnostics) {
    String shown = diagnostics.stream().limit(MOST_SHOWN).map(this::format).collect(joining("\n"));
    int left = diagnostics.size() - MOST_SHOWN;
    return left > 0 ? shown + "\nand %d more errors\n".formatted(left) : shown;
  }

  private String format(Diagnostic diagnostic) {
    Position position = diagnostic.position().written();
    Span line = position.source().line(position.line());
    String text = secrets.mask(line.text()).replace('\t', ' ');
    String before = secrets.mask(line.text().substring(0, position.offset() - line.start()));
    int caret = Math.min(before.length(), text.length());
    int from = Math.max(0, caret - CONTEXT_CHARACTERS);
    int to = Math.min(text.length(), caret + CONTEXT_CHARACTERS);
    String lead = (from > 0 ? "..." : "") + text.substring(from, caret);
    String rest = text.substring(caret, to) + (to < text.length() ? "..." : "");

    String number = Integer.toString(position.line());
    String gutter = " ".repeat(number.length());
    StringBuilder out = new StringBuilder();
    out.append("error: ").append(secrets.mask(diagnostic.message())).append('\n');
    out.append(gutter).append("--> ").append(position).append('\n');
    out.append(number).append(" | ").append(lead).append(rest).append('\n');
    out.append(gutter).append(" | ").append(" ".repeat(DisplayWidth.of(lead))).append("^\n");
    for (String note :
        Stream.concat(
                diagnostic.notes().stream(), Diagnostic.chainTo(diagnostic.position()).stream())
            .toList()) {
      out.append(gutter).append(" = ").append(secrets.mask(note)).append('\n');
    }
    return out.toString();
  }
}

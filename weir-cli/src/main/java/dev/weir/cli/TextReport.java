package dev.weir.cli;

import java.util.List;

/** Prints how the scripts of {@code weir test} came out, for people. */
final class TextReport {
  private TextReport() {}

  static String of(TestedScript script) {
    StringBuilder out = new StringBuilder();
    out.append(script.passed() ? "PASS " : "FAIL ").append(script.name());
    out.append(" (").append(counted(script.checks().size(), "assertion"));
    out.append(", ").append(script.took().toMillis()).append(" ms)\n");
    for (TestedScript.Check check : script.checks()) {
      out.append(check.failure().isEmpty() ? "  ok      " : "  failed  ");
      out.append(check.name()).append('\n');
      check.failure().ifPresent(failure -> out.append(failure.text().indent(4)));
    }
    script.notes().forEach(note -> out.append(note.indent(2)));
    script.error().ifPresent(error -> out.append(error.text().indent(2)));
    return out.toString();
  }

  static String summary(List<TestedScript> scripts) {
    return "%s, %d failed; %s, %d failed\n"
        .formatted(
            counted(scripts.size(), "script"),
            scripts.stream().filter(script -> !script.passed()).count(),
            counted(scripts.stream().mapToInt(script -> script.checks().size()).sum(), "assertion"),
            scripts.stream().mapToLong(TestedScript::failedChecks).sum());
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}

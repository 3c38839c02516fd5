package dev.weir.server.work;

import dev.weir.engine.access.DeniedException;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.text.Position;
import dev.weir.server.access.Refusal;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Why a script or a call did not succeed, with its secrets masked.
 *
 * @param text as the command line prints it
 * @param denials empty unless it was for want of a grant
 */
public record Failure(
    String text, List<Mistake> mistakes, List<String> denials, Optional<Refusal> refusal) {
  /** Lines and columns count from 1, in the text that was sent. */
  public record Mistake(String message, int line, int column, List<String> notes) {}

  public static Failure of(Throwable thrown, Secrets secrets) {
    Optional<Refusal> refusal =
        Optional.ofNullable(ExceptionUtils.throwableOfType(thrown, Refusal.class));
    List<String> denials =
        DeniedException.behind(thrown).stream()
            .flatMap(denial -> denial.denied().stream())
            .map(access -> secrets.mask(access.toString()))
            .toList();
    if (refusal.isEmpty() && thrown instanceof ScriptException script) {
      return new Failure(
          new DiagnosticPrinter(secrets).format(script.diagnostics()),
          script.diagnostics().stream().map(mistake -> mistake(mistake, secrets)).toList(),
          denials,
          refusal);
    }
    String cause =
        refusal
            .map(Refusal::getMessage)
            .orElse(thrown instanceof DeniedException ? thrown.getMessage() : thrown.toString());
    return new Failure(
        "error: " + secrets.mask(String.valueOf(cause)) + "\n", List.of(), denials, refusal);
  }

  /** A mistake inside an include or a macro is shown at the statement that led there. */
  private static Mistake mistake(Diagnostic mistake, Secrets secrets) {
    Position place = mistake.position().outermost();
    return new Mistake(
        secrets.mask(mistake.message()),
        place.line(),
        place.column(),
        mistake.notes().stream().map(secrets::mask).toList());
  }

  /**
   * Takes the end of a sentence that starts with "the script", and keeps the place that it had
   * reached.
   */
  static Failure stopped(String reason, Throwable thrown, Secrets secrets) {
    String message = "the script " + reason;
    return thrown instanceof ScriptException script
        ? of(new ScriptException(script.diagnostics().get(0).position(), message), secrets)
        : new Failure("error: " + message + "\n", List.of(), List.of(), Optional.empty());
  }
}

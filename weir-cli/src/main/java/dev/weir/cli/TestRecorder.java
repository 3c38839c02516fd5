package dev.weir.cli;

import dev.weir.engine.core.Assertion;
import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.StringUtils;

/** Collects the assertions and notes of one script as it runs. */
final class TestRecorder implements Progress {
  private static final int LONGEST_NAME = 100;

  private final Secrets secrets;
  private final long start = System.nanoTime();
  private final List<TestedScript.Check> checks = new CopyOnWriteArrayList<>();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private volatile boolean endedByAssertion;

  TestRecorder(Secrets secrets) {
    this.secrets = secrets;
  }

  @Override
  public void notice(int line, String message) {
    notes.add("note: line " + line + ": " + message);
  }

  @Override
  public void asserted(Assertion outcome) {
    endedByAssertion = outcome.outlet() == Assertion.Outlet.ERROR && outcome.failure().isPresent();
    // In an include or macro, the line is that of the script's own statement.
    String name =
        "line %d: %s"
            .formatted(
                outcome.place().outermost().line(),
                StringUtils.abbreviate(StringUtils.normalizeSpace(outcome.text()), LONGEST_NAME));
    checks.add(new TestedScript.Check(name, outcome.failure().map(this::problem)));
  }

  private TestedScript.Problem problem(Diagnostic failure) {
    return new TestedScript.Problem(
        failure.message(), new DiagnosticPrinter(secrets).format(List.of(failure)));
  }

  /** Takes the message of whatever the script threw. */
  TestedScript end(String name, Optional<String> thrown) {
    Optional<TestedScript.Problem> error =
        thrown
            .filter(message -> !endedByAssertion)
            .map(message ->
                new TestedScript.Problem(
                    StringUtils.substringBetween(message, "error: ", "\n"), message));
    return new TestedScript(
        name,
        List.copyOf(checks),
        error,
        List.copyOf(notes),
        Duration.ofNanos(System.nanoTime() - start));
  }
}

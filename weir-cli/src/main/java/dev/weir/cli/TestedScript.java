package dev.weir.cli;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How one script of {@code weir test} came out. All its texts are masked.
 *
 * @param error what ended it early, other than an assertion
 */
record TestedScript(
    String name, List<Check> checks, Optional<Problem> error, List<String> notes, Duration took) {
  /**
   * One assertion.
   *
   * @param name its line and text
   */
  record Check(String name, Optional<Problem> failure) {}

  /** A cause in one line, and the whole message with its place and rows. */
  record Problem(String summary, String text) {}

  long failedChecks() {
    return checks.stream().filter(check -> check.failure.isPresent()).count();
  }

  boolean passed() {
    return error.isEmpty() && failedChecks() == 0;
  }
}

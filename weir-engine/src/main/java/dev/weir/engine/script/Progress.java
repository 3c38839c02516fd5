package dev.weir.engine.script;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.core.Assertion;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.RunningStream;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Position;
import java.time.Duration;

/** Hears how a script is going. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** Hands over the way to stop the script, before any of it runs. */
  default void scriptStarted(Cancellation cancellation) {}

  /** Says that the check has passed, and that the first statement is next. */
  default void scriptChecked() {}

  /** Says which of the script's own lines it has reached. */
  default void statementStarted(int line, Job.Steps steps) {}

  /** Says that the script's result is a stream, whose changes go on coming after its end. */
  default void resultFollows(RunningStream stream) {}

  /** The last statement's time includes computing its result. */
  default void statementEnded(int line, Duration took) {}

  /** Tells the user something that is no error. */
  default void notice(int line, String message) {}

  /** Hears how an assertion came out. Rows that nobody would see otherwise become a notice. */
  default void asserted(Assertion outcome) {
    if (outcome.failure().isPresent() && outcome.outlet() == Assertion.Outlet.STATEMENT_RESULT) {
      Diagnostic failure = outcome.failure().get();
      notice(
          failure.position(),
          failure.message() + failure.notes().stream().map("\n  "::concat).collect(joining()));
    }
  }

  /** Gives a notice on the script's own line, and names the place in an include or macro. */
  default void notice(Position place, String message) {
    Position own = place.outermost();
    notice(own.line(), own.equals(place) ? message : "in " + place + ": " + message);
  }

  /** Says what a long statement is doing now, from any thread. Empty text says that it is over. */
  default void working(String activity) {}

  /** Hands over a stream that is about to run, to be watched or stopped from any thread. */
  default void streamStarted(RunningStream stream) {}
}

package dev.weir.engine.script;

import dev.weir.engine.core.RunningStream;
import java.time.Duration;

/** Hears how a script is going. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** The last statement's time includes computing its result. */
  default void statementEnded(int line, Duration took) {}

  /** Tells the user something that is no error. */
  default void notice(int line, String message) {}

  /** Says what a long statement is doing now, from any thread. Empty text says that it is over. */
  default void working(String activity) {}

  /** Hands over a stream that is about to run, to be watched or stopped from any thread. */
  default void streamStarted(RunningStream stream) {}
}

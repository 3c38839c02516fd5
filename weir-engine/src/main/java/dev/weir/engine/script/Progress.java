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

  /** Hands over a stream that is about to run, to be watched or stopped from any thread. */
  default void streamStarted(RunningStream stream) {}
}

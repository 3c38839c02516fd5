package dev.weir.engine.script;

import java.time.Duration;

/** Hears how a script is going. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** The last statement's time includes computing its result. */
  default void statementEnded(int line, Duration took) {}

  /** Tells the user something that is no error. */
  default void notice(int line, String message) {}
}

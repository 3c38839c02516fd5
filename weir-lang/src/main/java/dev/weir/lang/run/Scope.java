package dev.weir.lang.run;

/** How long a variable lives. */
public enum Scope {
  /** Until its script ends. */
  REQUEST,
  /** For every later script of the same session. */
  SESSION,
  /** For every later script of every session. */
  APPLICATION
}

package dev.weir.engine.functions.compile;

/** A language that functions are compiled from. */
public enum Language {
  SCALA,
  JAVA
}

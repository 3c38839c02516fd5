package dev.weir.engine.catalyst.lift.jvm;

/** The null reference. It also stands for the result of a method that has none. */
public enum Null implements Value {
  VALUE
}

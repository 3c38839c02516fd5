package dev.weir.engine.runtime.builtins;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes a static method a built-in function, which gives null for a null argument. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlFunction {
  /** The call as it is shown to users, such as {@code vec_norm(v, p)}. */
  String call();

  /** What it gives. */
  String gives();

  /** Whether equal arguments always give the same result, and no more happens. */
  boolean deterministic() default true;

  /** What the method takes as a last parameter, which the call does not show. */
  Context alsoTakes() default Context.NOTHING;

  /** What a session knows. */
  enum Context {
    NOTHING,
    TIME_ZONE,
    /** The script's time, in milliseconds. */
    NOW
  }
}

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
}

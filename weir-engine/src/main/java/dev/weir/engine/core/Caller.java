package dev.weir.engine.core;

import dev.weir.lang.text.Span;
import java.util.function.Consumer;

/** The statement that asked for some work, and the way to tell its user how that goes. */
public record Caller(Span statement, Consumer<String> notices) {
  public void notice(String message) {
    notices.accept(message);
  }
}

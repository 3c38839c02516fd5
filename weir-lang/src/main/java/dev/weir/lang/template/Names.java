package dev.weir.lang.template;

import java.util.Collection;
import java.util.Optional;

/** What a template can refer to. */
public interface Names {
  /** Returns a variable's {@link Text}, or a built-in's value. */
  Optional<Object> find(String name);

  /** Returns the value for a reference that was written before its variable was set. */
  Optional<Object> findDefinedLater(String name);

  /** Returns the names to suggest for a misspelt one. */
  Collection<String> all();
}

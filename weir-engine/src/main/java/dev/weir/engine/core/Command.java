package dev.weir.engine.core;

import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** A {@code !name arguments} statement. */
public interface Command extends Declaration {
  /** Returns the arguments as they are shown to users, such as {@code TABLE [json]}. */
  String usage();

  /** Tells whether arguments become part of a query, which hidden variables may not. */
  default boolean takesSql() {
    return false;
  }

  /** Returns the step, or empty if the arguments do not fit the usage. */
  Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller);
}

package dev.weir.engine.core;

import dev.weir.lang.options.OptionSet;
import java.util.List;
import java.util.ServiceLoader;

/**
 * A format, kind of function or command. Each is found through {@link ServiceLoader}, and says what
 * it accepts, so that it can be checked and described without running it.
 */
public interface Declaration {
  String name();

  default List<String> aliases() {
    return List.of();
  }

  /** Returns one sentence for {@code !show}. */
  String description();

  /** Returns the format whose connections its paths may start with. */
  default String connectionFormat() {
    return name();
  }

  default OptionSet options() {
    return OptionSet.of();
  }
}

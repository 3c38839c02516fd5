package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Step;
import dev.weir.engine.includes.Include;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.syntax.Statement;
import java.io.File;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** What a script would have written by now, had it run. An include of that cannot be seen yet. */
final class PendingWrites {
  private final Set<String> paths = new HashSet<>();
  private boolean anywhere;

  void add(Step step) {
    step.access().stream()
        .filter(access -> access.kind() == Access.Kind.WRITE_PATH)
        .forEach(access -> paths.add(asFolder(access.name())));
  }

  void add(Computation computation) {
    anywhere |= computation.kind() == Computation.Kind.SHELL;
  }

  /** Notes a statement that depends on an unknown value. */
  void addUnknown(Statement statement) {
    anywhere |=
        statement instanceof Statement.Save
            || statement instanceof Statement.Command
            || statement instanceof Statement.Include;
  }

  boolean covers(String path) {
    return paths.stream().anyMatch(asFolder(path)::startsWith);
  }

  /** Reads an include as it is now, unless the script may be about to make or change it. */
  Optional<Backend.Included> unlessPending(Include include, Supplier<Backend.Included> read) {
    if (IncludeReader.isRemote(include)) {
      return Optional.of(read.get());
    }
    if (covers(include.access().name())) {
      return Optional.empty();
    }
    try {
      return Optional.of(read.get());
    } catch (ScriptException unreadable) {
      if (anywhere) {
        return Optional.empty();
      }
      throw unreadable;
    }
  }

  private static String asFolder(String path) {
    return new File(StringUtils.removeStart(path, "file:")).toPath().toAbsolutePath().normalize()
        + "/";
  }
}

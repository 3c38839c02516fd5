package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.tables.CacheExt;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !uncache}. */
public final class UncacheCommand extends PlainCommand {
  public UncacheCommand() {
    super("uncache", "TABLE", "Frees the rows that !cache keeps.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    return arguments.size() == 1
        ? Optional.of(CacheExt.uncache(arguments.get(0)))
        : Optional.empty();
  }
}

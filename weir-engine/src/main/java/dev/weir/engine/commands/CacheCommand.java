package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.tables.CacheExt;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !cache}. */
public final class CacheCommand extends PlainCommand {
  public CacheCommand() {
    super("cache", "TABLE [script|session|application]", "Keeps a table's rows once computed.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.isEmpty() || arguments.size() > 2) {
      return Optional.empty();
    }
    CacheExt.Lifetime lifetime =
        arguments.size() == 2
            ? CacheExt.LIFETIME.parser().apply(arguments.get(1))
            : CacheExt.Lifetime.SCRIPT;
    return Optional.of(CacheExt.cache(arguments.get(0), lifetime, false, caller));
  }
}

package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.tables.TableRepartition;
import dev.weir.lang.options.Flags;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !tableRepartition}. */
public final class RepartitionCommand extends PlainCommand {
  public RepartitionCommand() {
    super(
        "tableRepartition",
        "_ -i TABLE -num COUNT -o OUTPUT",
        "The same rows in another number of partitions.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    return Flags.values(arguments, "i", "num", "o")
        .map(given ->
            TableRepartition.evenly(
                    given.get(0), TableRepartition.COUNT.parser().apply(given.get(1)))
                .named(Optional.of(given.get(2))));
  }
}

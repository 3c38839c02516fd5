package dev.weir.engine.describe;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Command;
import dev.weir.engine.core.Step;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !show}. */
public final class ShowCommand implements Command {
  @Override
  public String name() {
    return "show";
  }

  @Override
  public String usage() {
    return Topic.usage();
  }

  @Override
  public String description() {
    return "What the session holds, and what Weir offers.";
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    return Topic.find(arguments, catalog, caller);
  }
}

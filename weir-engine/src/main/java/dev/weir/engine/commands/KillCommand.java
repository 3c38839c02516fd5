package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.Step;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !kill}. A stream that is not running is no error, so a script can start with this. */
public final class KillCommand extends PlainCommand {
  public KillCommand() {
    super(
        "kill",
        "NAME_OR_ID",
        "Stops one of the user's streams, once its present batch has ended, or scripts on a server.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.size() != 1) {
      return Optional.empty();
    }
    String name = arguments.get(0).text();
    return Optional.of(
        Step.of(
                workspace -> {
                  boolean found = caller.host().kill(name);
                  Optional<RunningStream> stream = workspace.streams().find(name);
                  if (stream.isPresent()) {
                    stream.get().stop();
                  }
                  String outcome =
                      found || stream.isPresent()
                          ? "stopped"
                          : workspace.streams().whyUnknown(name);
                  return Optional.of(
                      workspace.textTable(
                          List.of("param", "description"), List.of(List.of(name, outcome))));
                })
            .rehearsedBy(workspace -> Optional.empty()));
  }
}

package dev.weir.engine.commands;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.run.Scope;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** {@code !unset}. */
public final class UnsetCommand extends PlainCommand {
  private static final Option<Scope> SCOPE =
      Option.choice(
          "scope", "", Map.of("session", Scope.SESSION, "application", Scope.APPLICATION));

  public UnsetCommand() {
    super(
        "unset",
        "NAME [session|application]",
        "Removes a variable of the session, or one that is shared.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.isEmpty() || arguments.size() > 2) {
      return Optional.empty();
    }
    Rendered name = arguments.get(0);
    Scope scope = arguments.size() == 2 ? SCOPE.parser().apply(arguments.get(1)) : Scope.SESSION;
    Step step =
        Step.of(
                workspace -> {
                  if (!caller.turn().remove(name.text(), scope)) {
                    throw new ScriptException(
                        name.position(),
                        "there is no %s variable '%s'"
                            .formatted(scope.name().toLowerCase(Locale.ROOT), name));
                  }
                  if (scope == Scope.APPLICATION) {
                    caller.host().keeper().ifPresent(keeper -> keeper.forgetVariable(name.text()));
                  }
                  return Optional.empty();
                })
            .rehearsedBy(workspace -> Optional.empty());
    return Optional.of(
        scope == Scope.APPLICATION ? step.needing(Access.Kind.SHARE, name.text()) : step);
  }
}

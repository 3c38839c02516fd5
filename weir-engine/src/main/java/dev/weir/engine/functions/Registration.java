package dev.weir.engine.functions;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.signature.UnsupportedTypeException;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The step that registers a function, whatever it is made from. */
final class Registration {
  interface Installation {
    void into(Workspace workspace) throws IOException;
  }

  private Registration() {}

  static Step step(Rendered name, Installation installation) {
    return step(name, Access.Kind.RUN_CODE, installation);
  }

  static Step step(Rendered name, Access.Kind right, Installation installation) {
    return Step.of(
            workspace -> {
              try {
                installation.into(workspace);
              } catch (DefinitionException | UnsupportedTypeException refused) {
                throw new ScriptException(
                    name.position(),
                    "function '%s' cannot be registered: %s".formatted(name, refused.getMessage()));
              }
              return Optional.of(workspace.textTable(List.of("key", "value"), List.of()));
            })
        .needing(right, name.text());
  }
}

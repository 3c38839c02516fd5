package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Functions;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.run.Scope;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The option {@code scope} of {@code register} and {@code unregister}. */
final class FunctionScopes {
  static final Option<Scope> OPTION =
      Option.choice("scope", "How long the function lives, and who sees it.", Scope.class);

  private FunctionScopes() {}

  static Step register(Step step, Rendered name, Scope scope, StatementCaller caller) {
    if (scope == Scope.SESSION) {
      return step;
    }
    Step.Action scoped =
        workspace -> {
          if (scope == Scope.APPLICATION) {
            return share(step, name, workspace, caller);
          }
          List<Functions.Installed> before = workspace.functions().find(name.text());
          Optional<Dataset<Row>> result = install(step, name, workspace);
          caller.whenScriptEnds(() -> workspace.functions().restore(name.text(), before));
          return result;
        };
    Step changed = new Step(step.access(), scoped, step.rehearsal(), step.table());
    return scope == Scope.APPLICATION ? sharing(changed, name) : changed;
  }

  /** It is made in a workspace that is never closed, so that what it holds outlasts the session. */
  private static Optional<Dataset<Row>> share(
      Step step, Rendered name, Workspace workspace, Caller caller) throws IOException {
    Workspace own = workspace.scratchCopy();
    try {
      Optional<Dataset<Row>> result = install(step, name, own);
      if (own.functions().share(name.text())) {
        caller.notice("this replaces the shared function '%s' for everyone".formatted(name));
      }
      workspace.functions().restore(name.text(), List.of());
      return result.map(workspace.sql()::adopt);
    } finally {
      own.sql().close();
    }
  }

  private static Optional<Dataset<Row>> install(Step step, Rendered name, Workspace workspace)
      throws IOException {
    List<Functions.Installed> before = workspace.functions().find(name.text());
    Optional<Dataset<Row>> result = step.action().run(workspace);
    if (workspace.functions().find(name.text()).equals(before)) {
      throw new ScriptException(name.position(), "this makes no function, so it takes no scope");
    }
    return result;
  }

  static Step unregister(Rendered name, Scope scope, Host host) {
    if (scope != Scope.APPLICATION) {
      return Step.of(workspace -> {
        workspace.functions().uninstall(name);
        return Optional.empty();
      });
    }
    return sharing(
        Step.of(
                workspace -> {
                  // One that did not come back after a restart is only stored.
                  boolean wasKept =
                      host.keeper().map(keeper -> keeper.forgetFunction(name.text())).orElse(false);
                  if (!workspace.functions().unshare(name.text()) && !wasKept) {
                    throw new ScriptException(
                        name.position(), "no function named '%s' is shared".formatted(name));
                  }
                  return Optional.empty();
                })
            .rehearsedBy(workspace -> Optional.empty()),
        name);
  }

  private static Step sharing(Step step, Rendered name) {
    return step.needing(Access.Kind.SHARE, name.text());
  }
}

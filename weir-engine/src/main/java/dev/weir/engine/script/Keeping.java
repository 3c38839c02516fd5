package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Recipe;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Tells a host that outlasts restarts how to make one script's streams and shared functions again.
 */
final class Keeping {
  private final ScriptContext script;
  private final Workspace workspace;
  private final Host.Keeper keeper;
  private final List<Origin> callbacks = new ArrayList<>();

  Keeping(ScriptContext script, Workspace workspace, Host.Keeper keeper) {
    this.script = script;
    this.workspace = workspace;
    this.keeper = keeper;
  }

  <T> T around(Statement statement, Step step, StatementCaller caller, Supplier<T> work) {
    Provenance provenance = script.session().provenance();
    Provenance.Pending pending =
        provenance.before(statement, caller.turn(), step, script, workspace);
    int listeners = script.listenersOfNextStream().size();
    Optional<Access> shared =
        step.access().stream().filter(access -> access.kind() == Access.Kind.SHARE).findAny();
    Optional<Recipe> ofFunction =
        shared
            .filter(name -> statement instanceof Statement.Register)
            .map(name -> toShare(pending.origin(), statement));
    T result = work.get();
    provenance.after(pending);
    ofFunction.ifPresent(recipe -> keeper.keepFunction(shared.orElseThrow().name(), recipe));
    if (script.listenersOfNextStream().size() > listeners) {
      callbacks.add(pending.origin());
    }
    caller.stream().ifPresent(stream -> started(stream, pending.origin(), step, caller));
    return result;
  }

  private Recipe toShare(Origin origin, Statement statement) {
    try {
      return Origin.recipe(List.of(origin), script);
    } catch (Origin.UnrepeatableException reason) {
      throw new ScriptException(
          statement.span().position(),
          "a shared function must outlast a restart, but " + reason.getMessage());
    }
  }

  /** A stream that writes nothing outside its session ends with it. */
  private void started(RunningStream stream, Origin origin, Step step, Caller caller) {
    List<Origin> wanted = new ArrayList<>(callbacks);
    wanted.add(origin);
    callbacks.clear();
    if (stream.isRunning() && step.access().stream().anyMatch(access -> access.kind().writes())) {
      try {
        keeper.keepStream(stream, Origin.recipe(wanted, script));
      } catch (Origin.UnrepeatableException reason) {
        caller.notice(
            "this stream will not come back after a restart, since " + reason.getMessage());
      }
    }
  }
}

package dev.weir.engine.script;

import com.google.common.collect.Sets;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.run.Turn;
import dev.weir.lang.syntax.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which statement made each of a session's tables, functions and connections, so that a stream or a
 * shared function can be made again without running all that its scripts did.
 */
public final class Provenance {
  /** The thing itself is held to tell whether something else has replaced it since. */
  private record Made(Object thing, Origin origin) {}

  /** A statement that is about to run, and the things that it mentions as they are now. */
  record Pending(Origin origin, Mentioned mentioned, Map<String, Object> before) {}

  private final Map<String, Made> made = new HashMap<>();
  private long statements;

  synchronized Provenance copy() {
    Provenance copy = new Provenance();
    copy.made.putAll(made);
    copy.statements = statements;
    return copy;
  }

  synchronized Pending before(
      Statement statement, Turn turn, Step step, ScriptContext script, Workspace workspace) {
    Mentioned mentioned = new Mentioned(statement, turn, step, script.connections(), workspace);
    Map<String, Optional<Origin>> uses = new HashMap<>();
    mentioned
        .inputs()
        .forEach((name, thing) -> {
          Optional<Made> known =
              Optional.ofNullable(made.get(name)).filter(each -> each.thing.equals(thing));
          // A server gives its own connections to every session.
          if (known.isPresent() || !(thing instanceof Connections.Connection)) {
            uses.put(name, known.map(Made::origin));
          }
        });
    Origin origin =
        new Origin(
            ++statements,
            statement,
            step,
            turn.variablesUsed(Sets.union(mentioned.words(), Set.of(StatementCaller.STREAM_NAME))),
            uses,
            script,
            workspace);
    // A connection is stored before its step runs.
    return new Pending(
        origin,
        mentioned,
        statement instanceof Statement.Connect ? mentioned.allButOutput() : mentioned.all());
  }

  /** Notes what the statement has defined. */
  synchronized void after(Pending statement) {
    statement
        .mentioned
        .all()
        .forEach((name, thing) -> {
          if (!thing.equals(statement.before.get(name))) {
            made.put(name, new Made(thing, statement.origin));
          }
        });
  }
}

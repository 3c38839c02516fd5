package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Recipe;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.StoredVariables;
import dev.weir.lang.template.Text;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One statement that has run, with all that running it again would take. */
final class Origin {
  /** These only define a table from another, or say who hears of the next stream. */
  private static final Set<String> REPEATABLE_COMMANDS =
      Set.of("cache", "tablerepartition", "callback");

  private final long order;
  private final String text;
  private final Map<String, Text> variables;
  private final Map<String, String> settings;
  private final String database;
  private final Instant now;
  private final boolean isRepeatable;

  /** By what they are called in messages. One that no statement is known to have made is empty. */
  private final Map<String, Optional<Origin>> uses;

  /** A recipe cannot be written, for the reason in the message. */
  static final class UnrepeatableException extends Exception {
    UnrepeatableException(String message) {
      super(message);
    }
  }

  Origin(
      long order,
      Statement statement,
      Step step,
      Map<String, Text> variables,
      Map<String, Optional<Origin>> uses,
      ScriptContext script,
      Workspace workspace) {
    this.order = order;
    this.text = statement.span().text();
    this.variables = variables;
    this.settings = script.session().ownSettings();
    this.database = workspace.sql().tables().database();
    this.now = script.environment().clock().now(workspace.sql().timeZone());
    this.isRepeatable = isRepeatable(statement, step);
    this.uses = uses;
  }

  private static boolean isRepeatable(Statement statement, Step step) {
    if (statement instanceof Statement.Command command) {
      return REPEATABLE_COMMANDS.contains(command.name().text().toLowerCase(Locale.ROOT));
    }
    return !(statement instanceof Statement.Save)
        && step.access().stream()
            .map(Access::kind)
            .noneMatch(kind ->
                kind.writes()
                    || (kind == Access.Kind.RUN_IN_DATABASE
                        && !(statement instanceof Statement.Load)));
  }

  /** Returns the recipe that runs these statements, after those that they depend on. */
  static Recipe recipe(List<Origin> wanted, ScriptContext script) throws UnrepeatableException {
    SortedMap<Long, Origin> needed = new TreeMap<>();
    Deque<Origin> open = new ArrayDeque<>(wanted);
    while (!open.isEmpty()) {
      Origin next = open.pop();
      if (needed.put(next.order, next) == null) {
        for (Map.Entry<String, Optional<Origin>> use : next.uses.entrySet()) {
          open.push(
              use.getValue()
                  .filter(origin -> origin.isRepeatable)
                  .orElseThrow(() ->
                      new UnrepeatableException(
                          "what made the " + use.getKey() + " cannot be run again by itself")));
        }
      }
    }
    List<Recipe.Line> lines =
        needed.values().stream()
            .map(origin ->
                new Recipe.Line(
                    origin.text,
                    StoredVariables.of(origin.variables),
                    origin.settings,
                    origin.database,
                    origin.now.toEpochMilli()))
            .toList();
    return new Recipe(
        script.environment().owner(),
        script.locations().home(),
        lines,
        script.environment().secrets().within(lines.toString()));
  }
}

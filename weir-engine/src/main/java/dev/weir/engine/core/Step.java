package dev.weir.engine.core;

import dev.weir.engine.access.Access;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A statement that has been checked and is ready to run.
 *
 * @param rehearsal what a dry run does in place of the action
 * @param table the name that the action's result gets
 */
public record Step(List<Access> access, Action action, Action rehearsal, Optional<Rendered> table) {
  /** The work of a statement. It returns the statement's result, if it has one. */
  @FunctionalInterface
  public interface Action {
    Optional<Dataset<Row>> run(Workspace workspace) throws IOException;
  }

  /** Returns a step that changes nothing outside the session, and so is its own rehearsal. */
  public static Step of(Action action) {
    return new Step(List.of(), action, action, Optional.empty());
  }

  /** Returns a step that gives a table of text. */
  public static Step ofRows(List<String> columns, List<List<String>> rows) {
    return of(workspace -> Optional.of(workspace.textTable(columns, rows)));
  }

  public Step needing(Access.Kind kind, String name) {
    return new Step(
        Stream.concat(access.stream(), Stream.of(new Access(kind, name))).toList(),
        action,
        rehearsal,
        table);
  }

  public Step withoutNeed(Access met) {
    return new Step(
        access.stream().filter(other -> !other.equals(met)).toList(), action, rehearsal, table);
  }

  public Step rehearsedBy(Action harmless) {
    return new Step(access, action, harmless, table);
  }

  public Step named(Optional<Rendered> name) {
    return new Step(access, action, rehearsal, name);
  }

  /** Returns the step with its table changed, in a dry run too. */
  public Step changing(UnaryOperator<Dataset<Row>> change) {
    return new Step(
        access,
        workspace -> action.run(workspace).map(change),
        workspace -> rehearsal.run(workspace).map(change),
        table);
  }

  /** Returns the step with another result, once its own work is done. */
  public Step giving(Action result) {
    Action both =
        workspace -> {
          action.run(workspace);
          return result.run(workspace);
        };
    return new Step(access, both, rehearsal, table);
  }
}

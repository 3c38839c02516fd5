package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.stream.Change;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * A part of a stream's plan after rewriting, with what is known about its rows.
 *
 * @param changes if rows can be taken back: the columns of the change symbol and of the change's
 *     number
 * @param pairsBroken whether a filter or join may have dropped one half of an update
 * @param deletes whether a row can vanish for good, beyond what a filter does
 * @param lastWindow the column that marks a row's last window, where rows are repeated for several
 */
record Flow(
    LogicalPlan plan,
    List<Attribute> changes,
    boolean pairsBroken,
    boolean deletes,
    List<Watermark> watermarks,
    Optional<Attribute> lastWindow) {
  static Flow ofInserts(LogicalPlan plan) {
    return new Flow(plan, List.of(), false, false, List.of(), Optional.empty());
  }

  /** Returns the flow of a node that is given only its inputs' own columns. */
  static Flow ofInserts(LogicalPlan node, List<Flow> inputs) {
    return ofInserts(planOf(node, inputs.stream().map(Flow::withoutCarried).toList()));
  }

  boolean retracts() {
    return !changes.isEmpty();
  }

  /** Returns the columns that must be passed on, though the query does not name them. */
  List<Attribute> carried() {
    return Stream.concat(changes.stream(), lastWindow.stream()).toList();
  }

  /** Returns the query's own columns. */
  List<Attribute> visible() {
    return list(plan.output()).stream().filter(column -> !carried().contains(column)).toList();
  }

  private Flow withoutCarried() {
    return carried().isEmpty() ? this : through(new Project(seq(visible()), plan));
  }

  Flow through(LogicalPlan next) {
    return new Flow(
        next,
        changes,
        pairsBroken,
        deletes,
        watermarks,
        lastWindow.filter(next.outputSet()::contains));
  }

  Flow droppingRowsIn(LogicalPlan next) {
    return new Flow(next, changes, retracts(), deletes, watermarks, lastWindow);
  }

  Flow markingLastWindow(LogicalPlan next, Attribute column) {
    return new Flow(next, changes, pairsBroken, deletes, watermarks, Optional.of(column));
  }

  Flow withWatermarks(List<Watermark> all) {
    return new Flow(plan, changes, pairsBroken, deletes, all, lastWindow);
  }

  Expression changeSymbol() {
    return retracts() ? changes.get(0) : Expressions.literal(Change.INSERT.symbol().toString());
  }

  /** Returns a node's plan over these inputs. */
  static LogicalPlan planOf(LogicalPlan node, List<Flow> inputs) {
    return node.withNewChildren(seq(inputs.stream().map(Flow::plan).toList()));
  }

  static List<Watermark> watermarksOf(List<Flow> inputs) {
    return inputs.stream().flatMap(input -> input.watermarks.stream()).toList();
  }
}

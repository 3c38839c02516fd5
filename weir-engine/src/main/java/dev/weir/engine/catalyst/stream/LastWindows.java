package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.time.WindowsOf;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.stream.Hops;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.LongType;

/**
 * A grouping's input with each row only in its last hopping window, and how to find the others; see
 * {@link Hops}.
 */
record LastWindows(Flow input, Hops hops) {
  /**
   * Returns the input as it is, unless the grouping stands right on evenly spaced windows and only
   * its keys read them.
   */
  static LastWindows of(Flow input, GroupingKeys keys, List<Expression> otherColumns) {
    LogicalPlan plan = input.plan();
    Optional<Filter> filter =
        Optional.of(plan).filter(Filter.class::isInstance).map(Filter.class::cast);
    LogicalPlan windows = filter.map(Filter::child).orElse(plan);
    if (!FastPaths.areOn()
        || input.lastWindow().isEmpty()
        || keys.window().isEmpty()
        || !windows.producedAttributes().contains(keys.window().get(0))) {
      return new LastWindows(input, Hops.NONE);
    }
    AttributeSet made = windows.outputSet().filter(column -> !windows.inputSet().contains(column));
    boolean read =
        Stream.concat(otherColumns.stream(), filter.map(Filter::condition).stream())
            .anyMatch(column -> column.references().intersect(made).nonEmpty());
    Hops hops = read ? Hops.NONE : hopsOf(windows);
    if (hops.equals(Hops.NONE)) {
      return new LastWindows(input, hops);
    }
    LogicalPlan last =
        windows instanceof Expand expand
            ? new Project(
                seq(
                    Streams.zip(
                            list(expand.output()).stream(),
                            list(expand.projections().head()).stream(),
                            Expressions::inPlaceOf)
                        .toList()),
                expand.child())
            : (LogicalPlan)
                windows.transformExpressionsUp(
                    partial(part -> part instanceof WindowsOf all ? all.lastOnly() : part));
    return new LastWindows(
        input.through(
            filter.<LogicalPlan>map(kept -> new Filter(kept.condition(), last)).orElse(last)),
        hops);
  }

  private static Hops hopsOf(LogicalPlan node) {
    if (node instanceof Generate generate && generate.generator() instanceof WindowsOf windows) {
      return windows.windows().hops();
    }
    if (node instanceof Expand expand && expand.projections().size() > 1) {
      // Spark has turned its windows into arithmetic, whose constants give the step.
      LongUnaryOperator startAtEpoch =
          index -> {
            Expression window = expand.projections().apply((int) index).head();
            return ((InternalRow)
                    window
                        .transformDown(
                            partial(part ->
                                part instanceof PreciseTimestampConversion time
                                        && time.toType() instanceof LongType
                                    ? Expressions.literal(0L)
                                    : part))
                        .eval(InternalRow.empty()))
                .getLong(0);
          };
      return new Hops(
          expand.projections().size(), startAtEpoch.applyAsLong(0) - startAtEpoch.applyAsLong(1));
    }
    return Hops.NONE;
  }
}

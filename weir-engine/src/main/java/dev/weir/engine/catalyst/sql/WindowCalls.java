package dev.weir.engine.catalyst.sql;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Iterables;
import dev.weir.engine.catalyst.time.WindowsOf;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.stream.Windows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.EnumUtils;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Reads the calls of Flink's TUMBLE, HOP, CUMULATE and SESSION. */
final class WindowCalls {
  private static final int MOST_WINDOWS_PER_ROW = 100_000;

  private WindowCalls() {}

  /** Replaces a parsed call of one of the four functions, and returns any other node as it is. */
  static LogicalPlan asGenerator(LogicalPlan node) {
    if (!(node instanceof UnresolvedTableValuedFunction call)) {
      return node;
    }
    Windows.Kind kind = EnumUtils.getEnumIgnoreCase(Windows.Kind.class, call.name().mkString("."));
    if (kind == null) {
      return node;
    }
    List<Expression> arguments = list(call.functionArgs());
    int descriptor =
        Iterables.indexOf(
            arguments,
            argument ->
                argument instanceof UnresolvedFunction function
                    && function.nameParts().head().equalsIgnoreCase("descriptor")
                    && function.arguments().size() == 1);
    Windows windows = windowsIn(call, kind, descriptor);
    List<Expression> children = new ArrayList<>(list(arguments.get(descriptor).children()));
    arguments
        .subList(1, descriptor)
        .forEach(keys ->
            children.addAll(
                keys instanceof CreateNamedStruct several
                    ? list(several.valExprs())
                    : List.of(keys)));
    WindowsOf generator =
        new WindowsOf(
            windows, SQLConf.get().sessionLocalTimeZone(), false, Integer.MAX_VALUE, seq(children));
    return new Generate(
        generator,
        seq(List.of()),
        false,
        scala.Option.empty(),
        seq(List.of()),
        tableOf(node, arguments.get(0)));
  }

  /** Reads the lengths, which follow the descriptor at this place among the arguments. */
  private static Windows windowsIn(
      UnresolvedTableValuedFunction call, Windows.Kind kind, int descriptor) {
    List<Long> lengths =
        list(call.functionArgs()).stream()
            .skip(descriptor + 1L)
            .map(length ->
                length instanceof Literal literal
                        && literal.dataType() instanceof DayTimeIntervalType
                    ? (Long) literal.value()
                    : null)
            .toList();
    int needed = kind == Windows.Kind.HOP || kind == Windows.Kind.CUMULATE ? 2 : 1;
    boolean session = kind == Windows.Kind.SESSION;
    if (descriptor < 1
        || (descriptor > 1 && !session)
        || lengths.stream().anyMatch(Objects::isNull)
        || lengths.size() < needed
        || lengths.size() > needed + (session ? 0 : 1)) {
      throw refuse(
          call,
          kind
              + " takes TABLE t, DESCRIPTOR(column), and "
              + (needed == 1 ? "an interval" : "two intervals")
              + " such as INTERVAL '10' SECOND");
    }
    Windows windows =
        new Windows(
            kind,
            lengths.get(0),
            lengths.get(needed - 1),
            lengths.size() > needed ? lengths.get(needed) : 0);
    if (windows.step() > windows.size()) {
      throw refuse(
          call, kind + " takes the step first and then the size, and this step is the longer");
    }
    if (windows.step() <= 0
        || windows.size() <= 0
        || windows.size() / windows.step() > MOST_WINDOWS_PER_ROW
        || (kind == Windows.Kind.CUMULATE && windows.size() % windows.step() != 0)) {
      throw refuse(
          call,
          "a window's size and step must be positive, with at most "
              + MOST_WINDOWS_PER_ROW
              + " steps to a window; for CUMULATE, a whole number of them");
    }
    return windows;
  }

  private static LogicalPlan tableOf(LogicalPlan call, Expression argument) {
    if (argument instanceof FunctionTableSubqueryArgumentExpression query) {
      return query.plan();
    }
    if (argument instanceof UnresolvedAttribute name) {
      return CurrentOrigin.withOrigin(
          name.origin(),
          () -> new UnresolvedRelation(name.nameParts(), CaseInsensitiveStringMap.empty(), false));
    }
    throw refuse(call, "a window's first argument is a table, as in TABLE t");
  }

  private static QueryException refuse(LogicalPlan call, String reason) {
    return new QueryException(SqlPlace.of(call.origin()), reason);
  }
}

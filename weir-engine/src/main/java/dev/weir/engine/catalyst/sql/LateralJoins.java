package dev.weir.engine.catalyst.sql;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedGenerator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTVFAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;

/** Lateral joins with a table function. */
final class LateralJoins {
  private LateralJoins() {}

  /**
   * Turns a lateral join with a user's function into a generator over its left side. Spark would
   * decorrelate the left form into a grouping and a join.
   */
  static LogicalPlan asGenerator(LogicalPlan node, Predicate<String> isUsers) {
    if (!(node instanceof LateralJoin join)) {
      return node;
    }
    LogicalPlan right = join.right().plan();
    scala.Option<String> alias = scala.Option.empty();
    List<Attribute> columns = new ArrayList<>();
    if (right instanceof SubqueryAlias named) {
      alias = scala.Option.apply(named.alias());
      right = named.child();
    }
    if (right instanceof UnresolvedTVFAliases renamed) {
      list(renamed.outputNames()).forEach(name -> columns.add(UnresolvedAttribute.quoted(name)));
      right = renamed.child();
    }
    boolean outer = join.joinType().equals(LeftOuter$.MODULE$);
    boolean unconditional = join.condition().forall(Literal.TrueLiteral()::equals);
    if (!(right instanceof UnresolvedTableValuedFunction call)
        || call.name().size() != 1
        || !isUsers.test(call.name().head())
        || (outer && !unconditional)) {
      return node;
    }
    Expression generator =
        CurrentOrigin.withOrigin(
            call.origin(),
            () ->
                new UnresolvedGenerator(
                    new FunctionIdentifier(call.name().head()), call.functionArgs()));
    LogicalPlan rows =
        new Generate(
            (Generator) generator, seq(List.of()), outer, alias, seq(columns), join.left());
    return unconditional ? rows : new Filter(join.condition().get(), rows);
  }
}

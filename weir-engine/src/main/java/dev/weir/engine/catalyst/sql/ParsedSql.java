package dev.weir.engine.catalyst.sql;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.catalyst.calls.SessionFunctions;
import dev.weir.engine.catalyst.guard.ParsedPlans;
import dev.weir.engine.catalyst.guard.SqlGuard;
import dev.weir.engine.catalyst.guard.SqlNeeds;
import dev.weir.engine.catalyst.guard.SqlPaths;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.execution.datasources.CreateTempViewUsing;

/** A statement for Spark SQL that has been parsed, and nothing more. */
public final class ParsedSql {
  private final SparkSession spark;
  private final SqlGuard guard;
  private final LogicalPlan plan;

  private ParsedSql(SparkSession spark, SqlGuard guard, LogicalPlan plan) {
    this.guard = guard;
    this.spark = spark;
    this.plan = plan;
  }

  /** Reads a statement as Weir means it, where Spark's parser alone would take it otherwise. */
  public static ParsedSql of(
      String sql,
      SparkSession spark,
      SqlGuard guard,
      SessionFunctions functions,
      BinaryOperator<String> paths) {
    UnaryOperator<LogicalPlan> asMeant =
        node -> {
          LogicalPlan named = GrammarCalls.byName(node, functions::isRegistered);
          LogicalPlan windowed = WindowCalls.asGenerator(SqlPaths.resolveIn(named, paths));
          return LateralJoins.asGenerator(windowed, functions::givesRows);
        };
    try {
      LogicalPlan parsed = spark.sessionState().sqlParser().parsePlan(sql);
      return new ParsedSql(spark, guard, ParsedPlans.rewrite(parsed, asMeant));
    } catch (ParseException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }

  /** Tells a query from a statement that changes something; both may start with "with". */
  public boolean isQuery() {
    return !plan.exists(ParsedPlans::acts);
  }

  /** Tells whether it is a "show" or "describe". */
  public boolean onlyDescribes() {
    return plan.nodeName().matches("(Show|Describe).*");
  }

  /** Tells whether running it changes nothing but the session's own temporary names. */
  public boolean isTemporary() {
    return plan instanceof CreateViewCommand || plan instanceof CreateTempViewUsing;
  }

  /** Returns the name of the table or view that it would create. */
  public Optional<String> createdTable() {
    boolean creates = plan instanceof V2CreateTablePlan || plan instanceof CreateView;
    return creates && plan.children().head() instanceof UnresolvedIdentifier name
        ? Optional.of(name.nameParts().last())
        : Optional.empty();
  }

  /** Resolves a query, or carries out any other statement. */
  public Dataset<Row> run() {
    Dataset<Row> result = guard.admit(plan, admitted -> Datasets.of(spark, admitted));
    if (isQuery()) {
      guard.checkColumns(result);
    }
    return result;
  }

  /** Checks every name and type, and runs nothing. */
  public void resolve() {
    guard.admit(
        plan,
        admitted ->
            spark.sessionState().executePlan(admitted, CommandExecutionMode.SKIP()).analyzed());
  }

  /** Returns the unqualified tables and the functions that it uses, in lower case. */
  public Set<String> names() {
    return new SqlNeeds(plan, guard.scope()).names();
  }

  public List<String> tablesRead() {
    return TablesRead.of(plan);
  }

  /** Returns the items of a "select" that has no other clause. */
  public List<Column> selected() {
    if (!(guard.admit(plan, admitted -> admitted) instanceof Project select
        && select.child() instanceof OneRowRelation)) {
      throw new QueryException(
          SqlPlace.of(plan.origin()), "expected only expressions, with commas between them");
    }
    return list(select.projectList()).stream()
        .map(item -> item instanceof UnresolvedAlias unnamed ? unnamed.child() : (Expression) item)
        .map(ExpressionUtils::column)
        .toList();
  }
}

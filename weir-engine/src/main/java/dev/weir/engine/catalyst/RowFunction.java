package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.python.PythonCall;
import dev.weir.engine.runtime.JsonRows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** A "select" over one table, compiled once and then applied to rows in the calling thread. */
public final class RowFunction {
  private final List<UnsafeProjection> steps;
  private final Function<InternalRow, String> json;

  private RowFunction(List<UnsafeProjection> steps, Function<InternalRow, String> json) {
    this.steps = steps;
    this.json = json;
  }

  /** Returns a table that has no rows, without the optimizer knowing. */
  public static Dataset<Row> input(SparkSession spark, StructType schema) {
    return spark.createDataFrame(
        JavaSparkContext.fromSparkContext(spark.sparkContext()).<Row>emptyRDD(), schema);
  }

  /** Returns empty unless each row of the result follows from its input row alone, at any time. */
  public static Optional<RowFunction> of(Dataset<Row> result, StructType input) {
    QueryExecution query = result.queryExecution();
    SQLConf conf = query.sparkSession().sessionState().conf();
    if (!FastPaths.areOn()
        || query
            .analyzed()
            .containsAnyPattern(
                seq(List.of(TreePattern.CURRENT_LIKE(), TreePattern.PLAN_EXPRESSION())))
        || !query.analyzed().deterministic()) {
      return Optional.empty();
    }

    List<Project> projections = new ArrayList<>();
    LogicalPlan node = query.optimizedPlan();
    while (node instanceof Project project
        && !project.expressions().exists(RowFunction::needsTask)) {
      projections.add(0, project);
      node = project.child();
    }
    if (!(node instanceof LogicalRDD) || node.output().size() != input.length()) {
      return Optional.empty();
    }
    List<UnsafeProjection> steps = new ArrayList<>();
    for (Project project : projections) {
      UnsafeProjection step =
          UnsafeProjection.create(
              Scala.each(project.projectList(), Expression.class::cast), project.child().output());
      step.initialize(0);
      steps.add(step);
    }
    return Optional.of(
        new RowFunction(
            steps, new JsonRows(result.schema(), conf.sessionLocalTimeZone()).encoder()));
  }

  private static boolean needsTask(Expression expression) {
    return expression.exists(PythonCall.class::isInstance);
  }

  /** Reads the rows, and returns each one's result as JSON. */
  public synchronized List<String> apply(TextReader reader, TextInput input, StructType schema) {
    List<String> results = new ArrayList<>();
    for (Iterator<InternalRow> rows = reader.read(input, schema, schema); rows.hasNext(); ) {
      InternalRow row = rows.next();
      for (UnsafeProjection step : steps) {
        row = step.apply(row);
      }
      results.add(json.apply(row));
    }
    return results;
  }
}

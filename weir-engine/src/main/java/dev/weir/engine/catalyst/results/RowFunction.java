package dev.weir.engine.catalyst.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.catalyst.python.PythonCall;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.JsonRows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.json.JsonDecoder;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
  private final JsonDecoder decoder;
  private final List<UnsafeProjection> steps;
  private final Function<InternalRow, String> json;

  private RowFunction(
      JsonDecoder decoder, List<UnsafeProjection> steps, Function<InternalRow, String> json) {
    this.decoder = decoder;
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
        || query.analyzed().containsPattern(TreePattern.CURRENT_LIKE())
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
            new JsonDecoder(ReadOptions.of(Map.of(), conf.sessionLocalTimeZone()), input),
            steps,
            new JsonRows(result.schema(), conf.sessionLocalTimeZone(), false).encoder()));
  }

  public static boolean hasSubquery(Dataset<Row> result) {
    return result.queryExecution().analyzed().containsPattern(TreePattern.PLAN_EXPRESSION());
  }

  private static boolean needsTask(Expression expression) {
    return expression.exists(PythonCall.class::isInstance);
  }

  /**
   * Takes a row as a JSON object, and returns its result as one.
   *
   * @throws MalformedRecordException if a value does not fit its column
   */
  public synchronized String apply(String input) {
    byte[] bytes = input.getBytes(UTF_8);
    InternalRow row = decoder.decode(bytes);
    for (UnsafeProjection step : steps) {
      row = step.apply(row);
    }
    return json.apply(row);
  }
}

package dev.weir.engine.catalyst.nodes;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Goes between tables and their plans. */
public final class Datasets {
  private Datasets() {}

  public static Dataset<Row> of(SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) spark, plan);
  }

  /** Returns a table of another plan, in the same session. */
  public static Dataset<Row> withPlan(Dataset<Row> table, LogicalPlan plan) {
    return of(table.queryExecution().sparkSession(), plan);
  }

  /** Returns a table of rows that lie on the driver. */
  public static Dataset<Row> local(SparkSession spark, StructType schema, List<InternalRow> rows) {
    return of(spark, new LocalRelation(columnsOf(schema), seq(rows), false, scala.Option.empty()));
  }

  /** Returns new columns for a plan's node. */
  public static Seq<Attribute> columnsOf(StructType schema) {
    return seq(list(DataTypeUtils.toAttributes(schema)));
  }

  /** Returns the physical plan that a table would run with. */
  public static String explain(Dataset<Row> table) {
    QueryExecution query = table.queryExecution();
    // A stream has a physical plan only batch by batch.
    return (table.isStreaming() ? query.analyzed() : query.executedPlan())
        .treeString(false, false, Integer.MAX_VALUE, false, false);
  }
}

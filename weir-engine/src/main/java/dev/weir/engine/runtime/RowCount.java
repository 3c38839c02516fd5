package dev.weir.engine.runtime;

import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;

/** Counts a table's rows as they pass on to whatever reads them. */
public final class RowCount implements UDF0<Boolean> {
  private final LongAccumulator count;

  public RowCount(SparkContext context) {
    this.count = context.longAccumulator();
  }

  public Dataset<Row> over(Dataset<Row> table) {
    return table.where(functions.udf(this, DataTypes.BooleanType).asNondeterministic().apply());
  }

  public long value() {
    return count.sum();
  }

  @Override
  public Boolean call() {
    count.add(1);
    return true;
  }
}

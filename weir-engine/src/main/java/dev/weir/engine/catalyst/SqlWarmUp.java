package dev.weir.engine.catalyst;

import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.StaticSQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Loads the parts of Spark SQL that every query needs, and that need no running Spark. */
final class SqlWarmUp {
  private SqlWarmUp() {}

  static void run(SparkConf settings) {
    // The size of the cache of generated code is read once, when it is first used.
    SQLConf conf = new SQLConf();
    String cacheSize = StaticSQLConf.CODEGEN_CACHE_MAX_ENTRIES().key();
    conf.setConfString(cacheSize, settings.get(cacheSize));
    SQLConf.withExistingConf(
        conf,
        () -> {
          FunctionRegistry.builtin();
          UnsafeProjection.create(new DataType[] {DataTypes.LongType, DataTypes.StringType});
          return new SparkSqlParser().parsePlan("select 1 as a from t where b = 'c'");
        });
  }
}

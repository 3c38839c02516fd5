package dev.weir.engine.catalyst.scans;

import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import scala.Tuple2;

/** Changes to Spark's description of a table of files. */
public final class Relations {
  public static final String SET = "true";

  private Relations() {}

  /** An option is the one thing that goes from a logical scan to the physical one and its tasks. */
  public static HadoopFsRelation withOption(HadoopFsRelation files, String option) {
    return new HadoopFsRelation(
        files.location(),
        files.partitionSchema(),
        files.dataSchema(),
        files.bucketSpec(),
        files.fileFormat(),
        files.options().$plus(new Tuple2<>(option, SET)),
        files.sparkSession());
  }
}

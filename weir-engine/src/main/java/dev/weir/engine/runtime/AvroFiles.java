package dev.weir.engine.runtime;

import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.avro.AvroFileFormat;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Spark's Avro format, with the columns of every file. Spark takes those of one, and drops the
 * rest.
 */
public final class AvroFiles extends AvroFileFormat {
  @Override
  public scala.Option<StructType> inferSchema(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      Seq<FileStatus> files) {
    if (files.size() < 2) {
      return files.isEmpty() ? scala.Option.empty() : super.inferSchema(spark, options, files);
    }
    return scala.Option.apply(
        Scala.list(files).stream()
            .map(file -> super.inferSchema(spark, options, Scala.seq(List.of(file))).get())
            .distinct()
            .reduce((some, more) -> some.merge(more, false))
            .orElseThrow());
  }
}

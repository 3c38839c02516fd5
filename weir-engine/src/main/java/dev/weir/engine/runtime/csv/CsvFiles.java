package dev.weir.engine.runtime.csv;

import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextFiles;
import dev.weir.engine.runtime.text.TextReader;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** CSV files, to read and to write. */
public final class CsvFiles extends TextFiles {
  @Override
  public TextReader reader(ReadOptions options) {
    return new CsvReader(options);
  }

  @Override
  public boolean supportDataType(DataType type) {
    return new CSVFileFormat().supportDataType(type);
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    return new Writers(
        new CSVFileFormat().prepareWrite(spark, job, options, schema), optionsOf(spark, options));
  }

  private static final class Writers extends OutputWriterFactory {
    private final OutputWriterFactory spark;
    private final ReadOptions options;

    Writers(OutputWriterFactory spark, ReadOptions options) {
      this.spark = spark;
      this.options = options;
    }

    @Override
    public String getFileExtension(TaskAttemptContext task) {
      return spark.getFileExtension(task);
    }

    @Override
    public OutputWriter newInstance(String path, StructType schema, TaskAttemptContext task) {
      return new CsvWriter(path, schema, task, options);
    }
  }
}

package dev.weir.engine.runtime.text;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.SharedHadoop;
import java.io.Serializable;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.TextBasedFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Plugs a {@link TextReader} into Spark's file source, which lists, partitions and prunes. */
public abstract class TextFiles extends TextBasedFileFormat {
  /** The option by which a plan says that it takes rows in any form. */
  public static final String PLAIN_ROWS = "weir.plainRows";

  /** The source of lines of text. */
  public static final class Lines extends TextFiles {
    @Override
    public TextReader reader(ReadOptions options) {
      return new LinesReader(options);
    }
  }

  private interface FileReader
      extends Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>, Serializable {}

  public abstract TextReader reader(ReadOptions options);

  private TextReader reader(
      SparkSession spark, scala.collection.immutable.Map<String, String> options) {
    return reader(optionsOf(spark, options));
  }

  protected static ReadOptions optionsOf(
      SparkSession spark, scala.collection.immutable.Map<String, String> options) {
    return ReadOptions.of(
        CollectionConverters.asJava(options), spark.conf().get("spark.sql.session.timeZone"));
  }

  @Override
  public boolean isSplitable(
      SparkSession spark, scala.collection.immutable.Map<String, String> options, Path path) {
    return reader(spark, options).readsRanges()
        && Stream.of(".gz", ".bz2", ".zst", ".zstd", ".gzip").noneMatch(path.getName()::endsWith)
        && super.isSplitable(spark, options, path);
  }

  @Override
  public scala.Option<StructType> inferSchema(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      Seq<FileStatus> listed) {
    TextReader.Inputs inputs =
        new ListedFiles(
            spark,
            list(listed),
            spark.sessionState().newHadoopConfWithOptions(options),
            path -> isSplitable(spark, options, path));
    return listed.isEmpty()
        ? scala.Option.empty()
        : scala.Option.apply(reader(spark, options).inferSchema(inputs));
  }

  @Override
  public Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>
      buildReaderWithPartitionValues(
          SparkSession spark,
          StructType dataSchema,
          StructType partitionSchema,
          StructType requiredSchema,
          Seq<Filter> filters,
          scala.collection.immutable.Map<String, String> options,
          Configuration hadoopConf) {
    return options.contains(PLAIN_ROWS)
        ? buildReader(
            spark, dataSchema, partitionSchema, requiredSchema, filters, options, hadoopConf)
        : super.buildReaderWithPartitionValues(
            spark, dataSchema, partitionSchema, requiredSchema, filters, options, hadoopConf);
  }

  @Override
  public Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> buildReader(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType requiredSchema,
      Seq<Filter> filters,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoopConf) {
    TextReader reader = reader(spark, options);
    SharedHadoop hadoop = SharedHadoop.of(spark.sparkContext(), hadoopConf);
    SidePath side =
        Scala.optional(options.get(ReadOptions.SIDE_PATH))
            .map(folder -> new SidePath(folder, hadoop))
            .orElse(null);
    return (FileReader)
        file -> {
          // A whole file may be compressed, and so longer than its size.
          long end =
              file.start() + file.length() >= file.fileSize()
                  ? Long.MAX_VALUE
                  : file.start() + file.length();
          TextInput input = TextInput.ofFile(file.toPath(), hadoop, file.start(), end);
          return CollectionConverters.asScala(
              reader.read(
                  side == null ? input : input.divertingTo(side.malformed()),
                  dataSchema,
                  requiredSchema));
        };
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    throw new UnsupportedOperationException("files are written by Spark's own format");
  }

  @Override
  public String toString() {
    return getClass().getSimpleName().replace("Files", "").toUpperCase(Locale.ROOT);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof TextFiles && toString().equals(other.toString());
  }

  @Override
  public final int hashCode() {
    return toString().hashCode();
  }
}

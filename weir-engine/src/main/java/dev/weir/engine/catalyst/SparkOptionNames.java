package dev.weir.engine.catalyst;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.execution.datasources.FileIndexOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import scala.jdk.javaapi.CollectionConverters;

/** The options that Spark itself defines for each file format. */
public final class SparkOptionNames {
  private static final List<String> TO_WRITE =
      List.of("compression", "maxRecordsPerFile", "timeZone");

  /** Weir's readers always read every column's type from every row, into ordinary columns. */
  private static final Set<String> NOT_HONOURED = Set.of("singleVariantColumn");

  private SparkOptionNames() {}

  public static Collection<String> csvToRead() {
    return toRead(CSVOptions.getAllOptions());
  }

  public static Collection<String> jsonToRead() {
    return toRead(JSONOptions.getAllOptions());
  }

  public static Collection<String> parquetToRead() {
    return toRead(ParquetOptions.getAllOptions());
  }

  public static Collection<String> csvToWrite() {
    return join(CSVOptions.getAllOptions(), TO_WRITE);
  }

  public static Collection<String> jsonToWrite() {
    return join(JSONOptions.getAllOptions(), TO_WRITE);
  }

  public static Collection<String> parquetToWrite() {
    return join(ParquetOptions.getAllOptions(), TO_WRITE);
  }

  private static Collection<String> toRead(scala.collection.Set<String> own) {
    return join(own, CollectionConverters.asJava(FileIndexOptions.getAllOptions()));
  }

  private static Collection<String> join(
      scala.collection.Set<String> own, Collection<String> shared) {
    return Stream.concat(CollectionConverters.asJava(own).stream(), shared.stream())
        .filter(name -> !NOT_HONOURED.contains(name))
        .toList();
  }
}

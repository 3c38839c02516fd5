package dev.weir.engine.catalyst;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.avro.AvroOptions;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.xml.XmlOptions;
import org.apache.spark.sql.execution.datasources.FileIndexOptions;
import org.apache.spark.sql.execution.datasources.orc.OrcOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf$;
import scala.jdk.javaapi.CollectionConverters;

/** The options that Spark itself defines for each file format, and its settings. */
public final class SparkOptionNames {
  private static final List<String> TO_WRITE =
      List.of("compression", "maxRecordsPerFile", "timeZone");

  /**
   * Weir's readers put values into ordinary columns, and a load opens no file but those at its
   * path.
   */
  private static final Set<String> NOT_HONOURED =
      Set.of("singleVariantColumn", "useLegacyXMLParser", "rowValidationXSDPath", "avroSchemaUrl");

  private SparkOptionNames() {}

  public static Collection<String> settings() {
    return SQLConf$.MODULE$.getConfigEntries().stream().map(entry -> entry.key()).toList();
  }

  public static Collection<String> csvToRead() {
    return toRead(CSVOptions.getAllOptions());
  }

  public static Collection<String> jsonToRead() {
    return toRead(JSONOptions.getAllOptions());
  }

  public static Collection<String> parquetToRead() {
    return toRead(ParquetOptions.getAllOptions());
  }

  public static Collection<String> orcToRead() {
    return toRead(OrcOptions.getAllOptions());
  }

  public static Collection<String> avroToRead() {
    return toRead(AvroOptions.getAllOptions());
  }

  public static Collection<String> xmlToRead() {
    return toRead(XmlOptions.getAllOptions());
  }

  /** Returns those that choose among the files of any format. */
  public static Collection<String> toListFiles() {
    return CollectionConverters.asJava(FileIndexOptions.getAllOptions());
  }

  public static Collection<String> orcToWrite() {
    return join(OrcOptions.getAllOptions(), TO_WRITE);
  }

  public static Collection<String> avroToWrite() {
    return join(AvroOptions.getAllOptions(), TO_WRITE);
  }

  public static Collection<String> xmlToWrite() {
    return join(XmlOptions.getAllOptions(), TO_WRITE);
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
    return join(own, toListFiles());
  }

  private static Collection<String> join(
      scala.collection.Set<String> own, Collection<String> shared) {
    return Stream.concat(CollectionConverters.asJava(own).stream(), shared.stream())
        .filter(name -> !NOT_HONOURED.contains(name))
        .toList();
  }
}

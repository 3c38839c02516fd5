package dev.weir.engine.hive;

import com.google.common.collect.ImmutableMap;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.ExactOptions;
import dev.weir.engine.core.ExistingColumns;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.SaveOptions;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Claim;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** {@code save ... as hive}. */
public final class HiveSink implements DataSink {
  private static final Option<Rendered> FORMAT =
      Option.text("file_format", "The format of a new table's files; parquet by default.");
  private static final OptionSet OWN =
      OptionSet.of(
          FORMAT, SaveOptions.FILE_COUNT, SaveOptions.DYNAMIC_OVERWRITE, CatalogTable.IN_CATALOG);

  /** The table keeps these options, so that Spark reads its text back as it was. */
  private static final Map<String, Map<String, String>> EXACT =
      Map.of(
          "json",
          ExactOptions.JSON,
          "csv",
          ImmutableMap.<String, String>builder()
              .putAll(ExactOptions.TIMES)
              .put("multiLine", "true")
              .put("escape", "\"")
              .put("ignoreLeadingWhiteSpace", "false")
              .put("ignoreTrailingWhiteSpace", "false")
              .buildOrThrow());

  @Override
  public String name() {
    return "hive";
  }

  @Override
  public String description() {
    return "A table of the catalog, named as database.table.";
  }

  @Override
  public OptionSet options() {
    return OWN.handingOn(() ->
        List.of("compression", "fileFormat", "header", "sep", "delimiter", "maxRecordsPerFile"));
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    if (CatalogTable.isInLake(invocation)) {
      return invocation
          .catalog()
          .sinks()
          .find("delta", invocation.path().position())
          .save(invocation, saving);
    }
    CatalogTable target = CatalogTable.of(invocation);
    return Step.of(
            workspace -> {
              save(workspace, rowsOf(workspace, saving), target, invocation, saving);
              return Optional.empty();
            })
        .rehearsedBy(workspace -> {
          workspace.rehearseSave(target.accessName(), rowsOf(workspace, saving));
          return Optional.empty();
        })
        .needing(Access.Kind.WRITE_TABLE, target.accessName());
  }

  private static Dataset<Row> rowsOf(Workspace workspace, Saving saving) {
    Tables.whole(workspace, saving.table());
    return saving.tableIn(workspace);
  }

  private static void save(
      Workspace workspace,
      Dataset<Row> rows,
      CatalogTable target,
      Invocation invocation,
      Saving saving)
      throws IOException {
    if (!Metastore.isOn(workspace)) {
      throw new ScriptException(
          invocation.path().position(),
          "Spark was started without a metastore, so this table would be gone when Weir ends",
          "start Weir with --conf " + Metastore.SETTING + "=true");
    }
    SparkSession spark = workspace.spark();
    if (!target.exists(spark)) {
      create(rows, target, invocation, saving);
    } else if (saving.mode() == SaveMode.ErrorIfExists) {
      throw new ScriptException(
          invocation.path().position(),
          "the table '%s' already exists".formatted(invocation.path()),
          "'save overwrite' replaces it, and 'save append' adds to it");
    } else if (saving.mode() == SaveMode.Overwrite
        && !keepsPartitions(workspace, target, invocation, saving)) {
      // Spark's own overwrite drops the table before it writes.
      try (Claim turn = target.claims(workspace).take(invocation.caller()::notice)) {
        target.draft().drop(spark);
        create(rows, target.draft(), invocation, saving);
        turn.verify();
        target.takeOverDraft(spark);
      }
    } else if (saving.mode() != SaveMode.Ignore) {
      insert(workspace, rows, target, invocation.options(), saving);
    }
  }

  private static void create(
      Dataset<Row> rows, CatalogTable table, Invocation invocation, Saving saving) {
    Map<String, String> options = invocation.options().asText();
    OWN.declared().forEach(own -> options.remove(own.name()));
    String format = invocation.options().find(FORMAT).map(Rendered::text).orElse("parquet");
    EXACT.getOrDefault(format.toLowerCase(Locale.ROOT), Map.of()).forEach(options::putIfAbsent);
    SaveOptions.writer(rows, invocation.options(), saving.partitionBy())
        .format(format)
        .options(options)
        .saveAsTable(table.identifier());
  }

  /** An insert goes by position, so the columns are put in the table's order. */
  private static void insert(
      Workspace workspace, Dataset<Row> rows, CatalogTable target, Options given, Saving saving) {
    SparkSession spark = workspace.spark();
    String name = target.identifier();
    StructType stored = spark.table(name).schema();
    Position place = target.written().position();
    if (!ExistingColumns.missing(stored, rows.schema()).isEmpty()
        || stored.size() != rows.schema().size()) {
      throw new ScriptException(
          place,
          "the table '%s' has the columns %s, and these rows have %s"
              .formatted(target.written(), List.of(stored.fieldNames()), List.of(rows.columns())));
    }
    if (saving.mode() == SaveMode.Overwrite && !isPartitioned(spark, name)) {
      throw new ScriptException(
          place, "the table '%s' has no partitions to replace".formatted(target.written()));
    }
    ExistingColumns.requireSameStructs(rows, stored, place);
    Dataset<Row> ordered =
        ExistingColumns.fit(rows, stored, place)
            .select(Stream.of(stored.fieldNames()).map(Tables::column).toArray(Column[]::new));
    // An insert reads this from its session, and not from its options.
    try (SqlSession own = workspace.sql().copy()) {
      own.spark().conf().set(SaveOptions.OVERWRITE_SETTING, "dynamic");
      own.spark().conf().set("hive.exec.dynamic.partition.mode", "nonstrict");
      SaveOptions.writer(own.adopt(ordered), given, List.of()).mode(saving.mode()).insertInto(name);
    }
    spark.catalog().refreshTable(name);
  }

  private static boolean isPartitioned(SparkSession spark, String table) {
    return !spark.sql("describe " + table).where("col_name = '# Partition Information'").isEmpty();
  }

  private static boolean keepsPartitions(
      Workspace workspace, CatalogTable target, Invocation invocation, Saving saving) {
    SparkSession spark = workspace.spark();
    return SaveOptions.isDynamic(workspace, invocation.options())
        && (!saving.partitionBy().isEmpty() || isPartitioned(spark, target.identifier()));
  }
}

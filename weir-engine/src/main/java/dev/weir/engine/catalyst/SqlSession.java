package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Equivalence;
import com.google.common.collect.Maps;
import dev.weir.engine.access.Guard;
import dev.weir.engine.catalyst.calls.SessionFunctions;
import dev.weir.engine.catalyst.delta.DeltaRules;
import dev.weir.engine.catalyst.guard.SqlGuard;
import dev.weir.engine.catalyst.guard.TableScope;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.catalyst.sql.FlinkSyntax;
import dev.weir.engine.catalyst.sql.ParsedSql;
import dev.weir.engine.catalyst.time.PinnedClock;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.command.ViewHelper;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.Utils;
import scala.jdk.javaapi.CollectionConverters;

/** A Spark session, with the few things that Weir needs from beneath its public API. */
public final class SqlSession implements AutoCloseable {
  private static final Pattern MENTIONS_DELTA =
      Pattern.compile("(?i)\\b(using\\s+`?delta\\b|delta`?\\s*\\.)");

  private final org.apache.spark.sql.classic.SparkSession spark;

  private final FunctionRegistry builtIns;
  private final Path scratchFolder;
  private final SqlGuard guard;

  SqlSession(
      org.apache.spark.sql.classic.SparkSession spark,
      FunctionRegistry builtIns,
      Path scratchFolder,
      SqlGuard guard) {
    this.guard = guard;
    this.builtIns = builtIns;
    this.spark = spark;
    this.scratchFolder = scratchFolder;
  }

  /** Returns a local folder that goes when the engine stops. */
  public Path scratchFolder() {
    return scratchFolder;
  }

  public SparkSession spark() {
    return spark;
  }

  /** Returns a session that starts with this one's tables, functions and settings. */
  public SqlSession copy() {
    org.apache.spark.sql.classic.SparkSession copy = spark.cloneSession();
    return new SqlSession(copy, builtIns, scratchFolder, guard.forCopy(copy));
  }

  public Guard guard() {
    return guard.guard();
  }

  public TableScope tables() {
    return guard.scope();
  }

  public SessionFunctions functions() {
    return new SessionFunctions(spark, builtIns);
  }

  public SparkActivity activity() {
    return new SparkActivity(spark.sparkContext());
  }

  /** Runs work with this session's classes and settings, in a job group, at a fixed time. */
  public <T> T within(String jobGroup, Instant now, Optional<String> pool, Supplier<T> work) {
    SparkContext context = spark.sparkContext();
    Properties before = Utils.cloneProperties(context.getLocalProperties());
    context.setJobGroup(jobGroup, "Weir script", true);
    context.setLocalProperty(PinnedClock.PROPERTY, now.toString());
    pool.ifPresent(name -> context.setLocalProperty("spark.scheduler.pool", name));
    try {
      return spark.withActive(() -> spark.artifactManager().withResources(work::get));
    } finally {
      context.setLocalProperties(before);
    }
  }

  /** Cancels a group's jobs, those that are yet to start too. */
  public void cancel(String jobGroup) {
    spark.sparkContext().cancelJobGroupAndFutureJobs(jobGroup);
  }

  public ZoneId timeZone() {
    return DateTimeUtils.getZoneId(spark.sessionState().conf().sessionLocalTimeZone());
  }

  public Configuration hadoop() {
    return spark.sessionState().newHadoopConf();
  }

  /** Switches on Delta's rules and catalog. A {@link #copy} inherits them. */
  public void useDelta() {
    DeltaRules.switchOn(spark.conf()::set);
  }

  /** Returns another session's table, to be run with this one's settings. */
  public Dataset<Row> adopt(Dataset<Row> table) {
    return Datasets.of(spark, table.queryExecution().analyzed());
  }

  /**
   * Parses a statement. Each path in it is handed to {@code paths}, after its format if it has one.
   */
  public ParsedSql parse(String sql, BinaryOperator<String> paths) {
    if (MENTIONS_DELTA.matcher(sql).find()) {
      useDelta();
    }
    return ParsedSql.of(sql, spark, guard, functions(), paths);
  }

  /**
   * Returns the unqualified tables and the functions that a statement uses, or empty if it is
   * malformed.
   */
  public Optional<Set<String>> namesIn(String sql) {
    try {
      return Optional.of(parse(FlinkSyntax.forSpark(sql), (format, path) -> path).names());
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }

  /** Returns the settings that have been given a value, by name. */
  public Map<String, String> settings() {
    return new TreeMap<>(CollectionConverters.asJava(spark.conf().getAll()));
  }

  /** Returns the settings that are neither Spark's nor Weir's. */
  public Map<String, String> ownSettings() {
    return Map.copyOf(
        Maps.filterKeys(settings(), key -> !key.startsWith("spark.") && !key.startsWith("weir.")));
  }

  /** Names a table's plan as it is now, so that it may be defined from its own earlier self. */
  public void defineTable(String name, Dataset<Row> table) {
    LogicalPlan plan = table.queryExecution().commandExecuted();
    // Spark would take the earlier table of this name for a cycle.
    LogicalPlan inlined =
        plan.transformUpWithSubqueries(
            partial(node ->
                node instanceof View view && view.isTempViewStoringAnalyzedPlan()
                    ? view.child()
                    : node));
    inlined.setAnalyzed();
    // The work of Spark's view command, whose planning would take half of a long script's time.
    SessionCatalog catalog = spark.sessionState().catalog();
    catalog.createTempView(
        name,
        spark.withActive(() ->
            ViewHelper.createTemporaryViewRelation(
                new TableIdentifier(name),
                spark,
                true,
                catalog::getRawTempView,
                scala.Option.empty(),
                inlined,
                inlined,
                seq(List.of()),
                scala.Option.empty())),
        true);
  }

  public boolean hasTable(String name) {
    return spark.catalog().tableExists(identifier(name));
  }

  public Dataset<Row> table(String name) {
    return guard.admit(
        new UnresolvedRelation(seq(partsOf(name)), CaseInsensitiveStringMap.empty(), false),
        plan -> Datasets.of(spark, plan));
  }

  /** Returns a value that is equal to an earlier one until the temporary table is defined anew. */
  public Optional<Object> versionOf(String name) {
    return Scala.optional(spark.sessionState().catalog().getRawTempView(name))
        .map(Equivalence.identity()::wrap);
  }

  public Optional<Dataset<Row>> findTemporary(String name) {
    return Scala.optional(spark.sessionState().catalog().getTempView(name))
        .map(view -> Datasets.of(spark, view));
  }

  /** A dot separates a database from its table, unless a temporary table has the whole name. */
  public String identifier(String name) {
    return partsOf(name).stream().map(QuotingUtils::quoteIdentifier).collect(joining("."));
  }

  private List<String> partsOf(String name) {
    return List.of(isTemporary(name) ? new String[] {name} : name.split("\\."));
  }

  public boolean isTemporary(String name) {
    return spark.sessionState().catalog().getRawTempView(name).isDefined();
  }

  public void dropTable(String name) {
    spark.sessionState().catalog().dropTempView(name);
  }

  public Dataset<Row> oneRow(String column, int value) {
    return spark.createDataFrame(
        List.of(RowFactory.create(value)), new StructType().add(column, DataTypes.IntegerType));
  }

  /** Asks no metastore. */
  public List<String> temporaryTableNames() {
    return list(spark.sessionState().catalog().getTempViewNames());
  }

  /** Returns the names of the temporary tables, and of those in the current database. */
  public List<String> tableNames() {
    SessionCatalog catalog = spark.sessionState().catalog();
    return list(catalog.listTables(catalog.getCurrentDatabase())).stream()
        .map(TableIdentifier::table)
        .toList();
  }

  /** Reads a variable's text at once, so that its table needs no job. */
  public Dataset<Row> readInline(
      TextReader reader, TextInput input, Optional<StructType> givenSchema) {
    StructType schema =
        givenSchema.orElseGet(() -> reader.inferSchema(TextReader.only(input))).asNullable();
    List<InternalRow> rows = new ArrayList<>();
    reader.read(input, schema, schema).forEachRemaining(row -> rows.add(row.copy()));
    return Datasets.local(spark, schema, rows);
  }

  @Override
  public void close() {
    spark.artifactManager().close();
  }

  /** Frees every cache that was computed from a table. */
  public void uncacheReadersOf(Dataset<Row> table) {
    spark
        .sharedState()
        .cacheManager()
        .uncacheQuery(spark, table.queryExecution().analyzed(), true, false);
  }
}

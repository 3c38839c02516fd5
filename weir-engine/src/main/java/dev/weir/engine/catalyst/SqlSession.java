package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.SimpleFunctionRegistry;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.internal.SQLConf$;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;
import scala.collection.immutable.Seq;

/** A Spark session, with the few things that Weir needs from beneath its public API. */
public final class SqlSession implements AutoCloseable {
  private final org.apache.spark.sql.classic.SparkSession spark;

  SqlSession(org.apache.spark.sql.classic.SparkSession spark) {
    this.spark = spark;
  }

  public SparkSession spark() {
    return spark;
  }

  /** Returns a session that starts with this one's tables, functions and settings. */
  public SqlSession copy() {
    return new SqlSession(spark.cloneSession());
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

  public ZoneId timeZone() {
    return DateTimeUtils.getZoneId(spark.sessionState().conf().sessionLocalTimeZone());
  }

  /** Returns the names of all Spark SQL settings. */
  public static Collection<String> settingNames() {
    return SQLConf$.MODULE$.getConfigEntries().stream().map(entry -> entry.key()).toList();
  }

  public Configuration hadoop() {
    return spark.sessionState().newHadoopConf();
  }

  public ParsedSql parse(String sql, UnaryOperator<String> paths) {
    try {
      return new ParsedSql(
          spark, SqlPaths.resolve(spark.sessionState().sqlParser().parsePlan(sql), paths));
    } catch (ParseException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }

  /** Names a table's plan as it is now, so that it may be defined from its own earlier self. */
  public void defineTable(String name, Dataset<Row> table) {
    LogicalPlan plan = table.queryExecution().analyzed();
    // Spark's view command would take the earlier table of this name for a cycle.
    LogicalPlan inlined =
        plan.transformUpWithSubqueries(
            partial(
                node ->
                    node instanceof View view && view.isTempViewStoringAnalyzedPlan()
                        ? view.child()
                        : node));
    org.apache.spark.sql.classic.Dataset.ofRows(spark, inlined)
        .createOrReplaceTempView(QuotingUtils.quoteIdentifier(name));
  }

  public boolean hasTable(String name) {
    return spark.catalog().tableExists(identifier(name));
  }

  public Dataset<Row> table(String name) {
    return spark.table(identifier(name));
  }

  /** A dot separates a database from its table, unless a temporary table has the whole name. */
  private String identifier(String name) {
    boolean temporary = spark.sessionState().catalog().getRawTempView(name).isDefined();
    return Stream.of(temporary ? new String[] {name} : name.split("\\."))
        .map(QuotingUtils::quoteIdentifier)
        .collect(joining("."));
  }

  public void dropTable(String name) {
    spark.sessionState().catalog().dropTempView(name);
  }

  public Dataset<Row> oneRow(String column, int value) {
    return spark.createDataFrame(
        List.of(RowFactory.create(value)), new StructType().add(column, DataTypes.IntegerType));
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
    Seq<Attribute> columns = seq(list(DataTypeUtils.toAttributes(schema)));
    return org.apache.spark.sql.classic.Dataset.ofRows(
        spark, new LocalRelation(columns, seq(rows), false, scala.Option.empty()));
  }

  public void addClasses(Map<String, byte[]> classes) {
    classes.forEach((name, bytes) -> spark.addArtifact(bytes, name.replace('.', '/') + ".class"));
  }

  public void registerFunction(String name, FunctionDefinition definition) {
    spark
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            name,
            arguments -> definition.resolve(new Call(name, list(arguments))).expression,
            "java_udf");
  }

  /** Drops a function. A built-in that it was hiding comes back. */
  public void dropFunction(String name) {
    FunctionIdentifier function = new FunctionIdentifier(name);
    FunctionRegistry registry = spark.sessionState().functionRegistry();
    SimpleFunctionRegistry builtIns = FunctionRegistry.builtin();
    registry.dropFunction(function);
    if (builtIns.functionExists(function)) {
      registry.registerFunction(
          function,
          builtIns.lookupFunction(function).get(),
          builtIns.lookupFunctionBuilder(function).get());
    }
  }

  public List<String> functionNames() {
    return list(spark.sessionState().functionRegistry().listFunction()).stream()
        .map(FunctionIdentifier::funcName)
        .toList();
  }

  /** Returns the physical plan that a table would run with. */
  public static String explain(Dataset<Row> table) {
    return table
        .queryExecution()
        .executedPlan()
        .treeString(false, false, Integer.MAX_VALUE, false, false);
  }

  @Override
  public void close() {
    spark.artifactManager().close();
  }
}

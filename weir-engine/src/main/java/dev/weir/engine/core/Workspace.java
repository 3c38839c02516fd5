package dev.weir.engine.core;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.Closer;
import dev.weir.engine.access.Guard;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.sql.FlinkSyntax;
import dev.weir.engine.catalyst.sql.ParsedSql;
import dev.weir.engine.files.Locations;
import dev.weir.engine.runtime.UserCode;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.text.Rendered;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** What a session's statements act on: its tables and functions, and what they were made from. */
public final class Workspace implements Closeable {
  /** Old queries are kept so that their failures can be traced to a line, but not without end. */
  private static final int MOST_REMEMBERED_CHARACTERS = 10_000_000;

  private final SqlSession sql;
  private final Locations locations;
  private final UserJars jars;
  private final Cache<String, Rendered> queries = recent();
  private final Cache<String, Rendered> codeByContent = recent();

  private final Functions functions;
  private final Map<String, Rendered> codeByPackage = new ConcurrentHashMap<>();
  private final Map<String, Dataset<Row>> rehearsedSaves = new ConcurrentHashMap<>();
  private final Set<String> rehearsedTrainings = ConcurrentHashMap.newKeySet();

  private final RunningStreams streams = new RunningStreams();
  private final Queue<Closeable> leftovers = new ConcurrentLinkedQueue<>();
  private final Map<String, Closeable> keptOpen = new ConcurrentHashMap<>();
  private Workspace original = this;

  public Workspace(SqlSession sql, Locations locations, UserJars jars, SharedFunctions shared) {
    this(sql, locations, jars, new Functions(sql, shared));
  }

  private Workspace(SqlSession sql, Locations locations, UserJars jars, Functions functions) {
    this.functions = functions;
    this.sql = sql;
    this.locations = locations;
    this.jars = jars;
  }

  private static Cache<String, Rendered> recent() {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .maximumWeight(MOST_REMEMBERED_CHARACTERS)
        .<String, Rendered>weigher((text, origin) -> text.length())
        .build();
  }

  /** Returns a workspace that starts like this one, and whose changes stay its own. */
  public Workspace scratchCopy() {
    SqlSession spark;
    Functions known;
    synchronized (functions) {
      spark = sql.copy();
      known = functions.copyFor(spark);
    }
    Workspace copy = new Workspace(spark, locations, jars, known);
    copy.original = original;
    copy.queries.putAll(queries.asMap());
    copy.codeByContent.putAll(codeByContent.asMap());

    copy.codeByPackage.putAll(codeByPackage);
    return copy;
  }

  public SqlSession sql() {
    return sql;
  }

  public SparkSession spark() {
    return sql.spark();
  }

  public RunningStreams streams() {
    return streams;
  }

  public UserJars jars() {
    return jars;
  }

  public ParsedSql parse(Rendered query) {
    String text = FlinkSyntax.forSpark(query.text());
    queries.put(text, query);
    return sql.parse(
        text,
        (format, path) -> {
          String resolved = lake().pathInSql(format, path, query.position());
          // Delta takes a relative path for a table's name.
          return format.equals("delta") ? Locations.qualified(resolved, sql.hadoop()) : resolved;
        });
  }

  private Lake lake() {
    return new Lake(Optional.ofNullable(sql.settings().get(Lake.SETTING)), locations);
  }

  public Functions functions() {
    return functions;
  }

  public Guard guard() {
    return sql.guard();
  }

  /** Returns the query of this text with its origins, if it ran here recently. */
  public Optional<Rendered> findQuery(String text) {
    return Optional.ofNullable(queries.getIfPresent(text));
  }

  public Dataset<Row> table(Rendered name) {
    if (!sql.hasTable(name.text())) {
      throw new UnknownTableException(name.text(), name.position());
    }
    return sql.table(name.text());
  }

  /** Returns the settings that have been given a value, without their secrets. */
  public Map<String, String> maskedSettings(Caller caller) {
    Map<String, String> settings = sql.settings();
    settings.replaceAll((key, value) -> Secrets.isSecretName(key) ? "***" : caller.masked(value));
    return settings;
  }

  /** Returns a table of text columns. */
  public Dataset<Row> textTable(List<String> columns, List<List<String>> rows) {
    StructType schema =
        DataTypes.createStructType(
            columns.stream()
                .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
                .toList());
    return spark()
        .createDataFrame(
            rows.stream().map(row -> RowFactory.create(row.toArray())).toList(), schema);
  }

  /** Notes how a variable that became a table's cell reads as source code. */
  public void rememberAsCode(String content, Rendered code) {
    codeByContent.put(content, code);
  }

  public Optional<Rendered> findAsCode(String content) {
    return Optional.ofNullable(codeByContent.getIfPresent(content));
  }

  /** Installs a function, replacing any of that name. Tables that use the old one keep it. */
  public void install(UserCode code, Map<String, byte[]> classes, FunctionDefinition definition) {
    functions.install(code.function(), code.function(), definition, classes);
  }

  /** Installs a function that has no classes of its own. */
  public void install(String name, FunctionDefinition definition) {
    functions.install(name, name, definition, Map.of());
  }

  /** Installs a function such as a model's {@code f_label}, which goes when {@code f} does. */
  public void installBeside(String main, String suffix, FunctionDefinition definition) {
    functions.install(main + suffix, main, definition, Map.of());
  }

  public void rememberSource(UserCode code, Rendered source) {
    codeByPackage.put(code.classPrefix(), source);
  }

  public Optional<Rendered> findSource(UserCode code) {
    return Optional.ofNullable(codeByPackage.get(code.classPrefix()));
  }

  /** Lets a dry run load what an earlier statement would have saved. */
  public void rehearseSave(String path, Dataset<Row> table) {
    rehearsedSaves.put(path, table);
  }

  public Optional<Dataset<Row>> findRehearsedSave(String path) {
    return Optional.ofNullable(rehearsedSaves.get(path));
  }

  /** Notes that a dry run would have trained a model into this path. */
  public void rehearseTraining(String path) {
    rehearsedTrainings.add(path);
  }

  /** Stops a dry run's statement that reads from where a training would have written. */
  public void refuseUntrained(String path) {
    if (rehearsedTrainings.stream()
        .anyMatch(model -> (path + "/").startsWith(StringUtils.stripEnd(model, "/") + "/"))) {
      throw new NotRehearsedException();
    }
  }

  /** Keeps something, such as replaced files that a table still reads, until the session ends. */
  public void closeLater(Closeable leftover) {
    leftovers.add(leftover);
  }

  /** Opens something, such as an embedded database, once for the rest of the session. */
  public void keepOpen(String name, Supplier<Closeable> open) {
    original.keptOpen.computeIfAbsent(name, first -> open.get());
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      closer.register(sql::close);
      keptOpen.values().forEach(closer::register);
      leftovers.forEach(closer::register);
      closer.register(streams);
    }
  }
}

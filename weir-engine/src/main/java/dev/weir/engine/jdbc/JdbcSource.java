package dev.weir.engine.jdbc;

import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.jdbc.DatabaseTable;
import dev.weir.engine.catalyst.stream.Dimension;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Durations;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.jdbc.Comparand;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Field;
import dev.weir.engine.runtime.jdbc.H2;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.LookupCache;
import dev.weir.engine.runtime.jdbc.Scan;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** {@code load jdbc}. */
public final class JdbcSource implements DataSource {
  private static final Option<Rendered> DIRECT_QUERY =
      Option.text("directQuery", "A query for the database to run, in the place of the table.");
  private static final Option<Rendered> QUERY =
      Option.text("query", "Another name for directQuery.");
  private static final Option<Rendered> DB_TYPE =
      Option.text("dbType", "Has no effect, since the database itself checks the query.");
  private static final Option<Integer> FETCH_SIZE =
      Option.count("fetchsize", "The rows fetched at a time; 5,000 by default, and for 0.", 0);
  private static final Option<StructType> CUSTOM_SCHEMA =
      Schemas.columnsOption(
          "customSchema", "Columns to cast, each from its text, to another type.");
  private static final Option<Boolean> WITHOUT_ZONE =
      Option.flag("preferTimestampNTZ", "Whether a time without a zone is read as timestamp_ntz.");
  private static final Option<Boolean> PUSH_DOWN =
      Option.flag("pushDownPredicate", "Whether the database is sent filters; true by default.");
  private static final Option<Duration> REFRESH =
      Durations.intervalOption(
          "refreshInterval", "How long a stream uses a row before it reads it again.");
  private static final Option<Boolean> LOOKUP =
      Option.flag("lookup", "With false, a stream reads the whole table and looks up no keys.");
  private static final Option<Integer> CACHED_ROWS =
      Option.count(
          "lookupCacheRows", "The rows that each process keeps of a join; 100,000 by default.", 0);

  private static final int USUAL_FETCH_SIZE = 5000;
  private static final int USUAL_CACHED_ROWS = 100_000;
  private static final Duration NEVER = Duration.ofDays(36_500);

  private static final Pattern QUERY_START =
      Pattern.compile("(?is)(?:[\\s(]|--[^\\n]*\\n|/\\*.*?\\*/)*+(select|with|values|table)\\b");
  private static final Pattern QUALIFIED_NAME = Pattern.compile("\\w+\\.(\\w+)");

  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public String description() {
    return "A database's table, or the result of a query there.";
  }

  @Override
  public OptionSet options() {
    return Login.OPTIONS
        .and(DIRECT_QUERY, QUERY, DB_TYPE, FETCH_SIZE, CUSTOM_SCHEMA, WITHOUT_ZONE, PUSH_DOWN)
        .and(Partitions.COLUMN, Partitions.LOWER, Partitions.UPPER, Partitions.COUNT)
        .and(Partitions.PREDICATES, Partitions.DELIMITER, REFRESH, LOOKUP, CACHED_ROWS);
  }

  @Override
  public boolean storesColumnNames() {
    return true;
  }

  @Override
  public Step load(Invocation invocation) {
    Load load = new Load(invocation);
    Step step =
        Step.of(workspace -> Optional.of(load.from(load.login.database(workspace), workspace)))
            .rehearsedBy(workspace -> Optional.of(load.rehearse(workspace)));
    return load.login.authorizing(
        load.query.isPresent()
            ? step
            : step.needing(Access.Kind.READ_TABLE, load.table().qualified(load.login)),
        DIRECT_QUERY,
        QUERY,
        Partitions.PREDICATES);
  }

  private static final class Load {
    private final Invocation invocation;
    private final Options given;
    private final Login login;
    private final Partitions partitions;
    private final Optional<Rendered> query;

    Load(Invocation invocation) {
      this.invocation = invocation;
      this.given = invocation.options();
      this.login = new Login(invocation);
      this.partitions = new Partitions(invocation);
      this.query = given.find(DIRECT_QUERY).or(() -> given.find(QUERY));
      if (query.isPresent() && !QUERY_START.matcher(query.get().text()).lookingAt()) {
        throw new ScriptException(
            query.get().position(),
            "directQuery takes a query, which starts with select",
            "other statements are run by: run command as JDBC.`...`");
      }
    }

    TablePath table() {
      return new TablePath(invocation.path());
    }

    Dataset<Row> rehearse(Workspace workspace) throws IOException {
      try {
        return from(
            login
                .existingDatabase(workspace)
                .orElseThrow(() -> new DatabaseException("there is no database " + login.name())),
            workspace);
      } catch (DatabaseException | ScriptException failure) {
        Optional<Dataset<Row>> saved =
            query.isPresent() || login.wouldHaveRunStatements(workspace)
                ? Optional.empty()
                : workspace.findRehearsedSave(table().qualified(login));
        if (saved.isEmpty() && !login.wouldHaveChanged(workspace)) {
          throw failure;
        }
        return saved.orElseThrow(
            () -> new NotRehearsedException("a dry run does not change the database"));
      }
    }

    Dataset<Row> from(Database database, Workspace workspace) throws IOException {
      if (!workspace.spark().sparkContext().isLocal() && H2.isPrivate(database.address().url())) {
        throw new ScriptException(
            invocation.path().position(),
            "executors cannot reach an H2 database inside this process; use a database server");
      }
      DatabaseTable.Reading reading = database.using("cannot read " + source(), this::reading);
      SparkSession spark = workspace.spark();
      Supplier<Dataset<Row>> rows =
          () -> cast(spark.baseRelationToDataFrame(new DatabaseTable(spark, reading)));
      // Even without an interval, a stream must know that its rows may differ after a restart.
      return Dimension.refreshed(rows.get(), given.find(REFRESH).orElse(NEVER), rows);
    }

    private String source() {
      return query.isPresent() ? "the query's result" : "the table " + table();
    }

    private DatabaseTable.Reading reading(Link link) throws SQLException {
      // The line break ends a comment that the query ends with.
      String from =
          query.isPresent()
              ? "(" + StringUtils.stripEnd(query.get().text(), "; \t\r\n") + "\n) weir_query"
              : table().in(link).quoted(link);
      List<Field> fields = query.isPresent() ? link.fields(from) : fieldsOfTable(link, from);
      int fetchSize = given.find(FETCH_SIZE).filter(rows -> rows > 0).orElse(USUAL_FETCH_SIZE);
      return new DatabaseTable.Reading(
          new Scan(link.database(), from, fields, fetchSize),
          columns(link, from, fields),
          partitions.of(link, from, fields),
          given.find(PUSH_DOWN).orElse(true),
          Optional.of(
                  new LookupCache(
                      given.find(REFRESH).orElse(NEVER),
                      given.find(CACHED_ROWS).orElse(USUAL_CACHED_ROWS)))
              .filter(cache -> given.find(LOOKUP).orElse(true) && !partitions.areUsersOwn()));
    }

    private List<Field> fieldsOfTable(Link link, String from) throws SQLException {
      Optional<List<Field>> fields = link.findFields(from);
      if (fields.isEmpty()) {
        throw table().notFound(link);
      }
      return fields.get();
    }

    private Map<String, Comparand> columns(Link link, String from, List<Field> fields)
        throws SQLException {
      Function<Field, String> marks = link.dialect().comparedMarks(link, from, fields);
      Map<String, Comparand> columns = new LinkedHashMap<>();
      for (Field field : fields) {
        Matcher qualified = QUALIFIED_NAME.matcher(field.name());
        String name = qualified.matches() ? qualified.group(1) : field.name();
        Field read = given.find(WITHOUT_ZONE).orElse(false) ? field.keepingWallTime() : field;
        boolean isCast =
            customTypes()
                .anyMatch(own ->
                    own.name().equalsIgnoreCase(name) && !own.dataType().equals(read.type()));
        Comparand column =
            new Comparand(
                isCast ? read.asText() : read, link.quote(field.name()), marks.apply(field));
        if (columns.put(name, column) != null) {
          throw new ScriptException(
              query.orElse(invocation.path()).position(),
              "two columns are named '%s'; give each its own name in directQuery".formatted(name));
        }
      }
      return columns;
    }

    private Stream<StructField> customTypes() {
      return given.find(CUSTOM_SCHEMA).stream().flatMap(schema -> Stream.of(schema.fields()));
    }

    private Dataset<Row> cast(Dataset<Row> table) {
      Dataset<Row> typed = table;
      for (StructField own : customTypes().toList()) {
        String name = Tables.field(table, own.name(), invocation.placeOf(CUSTOM_SCHEMA)).name();
        typed = typed.withColumn(name, Tables.column(name).cast(own.dataType()));
      }
      return typed;
    }
  }
}

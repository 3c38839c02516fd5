package dev.weir.engine.runtime.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** How a kind of database differs. This class is the one for those that Weir does not know. */
public sealed class Dialect permits Postgres, MySql, H2 {
  private final String url;

  Dialect(String url) {
    this.url = url;
  }

  static Dialect of(String url) {
    return switch (StringUtils.substringBefore(StringUtils.removeStart(url, "jdbc:"), ":")) {
      case "postgresql" -> new Postgres(url);
      case "mysql", "mariadb" -> new MySql(url);
      case "h2" -> new H2(url);
      default -> new Dialect(url);
    };
  }

  final String url() {
    return url;
  }

  /** Returns the driver's properties that Weir sets, unless the URL does. */
  Map<String, String> driverDefaults() {
    return Map.of();
  }

  void setUp(Link link) throws SQLException {}

  /** Returns once what was committed would survive the death of this process. */
  void makeDurable(Link link) throws SQLException {}

  /** Some drivers, such as SQLite's, say it only in words. */
  boolean saysNoSuchTable(SQLException failure) {
    return JdbcDialects.get(url).isObjectNotFoundException(failure)
        || StringUtils.containsAnyIgnoreCase(
            failure.getMessage(), "no such table", "unknown table");
  }

  /** Returns a word as a database that folds names to lower case stores it. */
  String lowered(String word) {
    return word.toLowerCase(Locale.ROOT);
  }

  Field field(Field.Described column) {
    return column.standard();
  }

  /** Returns what to select so that a column arrives without loss. */
  String selected(Field field, String quotedName) {
    return quotedName;
  }

  /** Returns how to read a column of a statement that Weir did not write. */
  public Field asReturned(Field field) {
    return field;
  }

  /** Reads an {@link Kind#INSTANT} that was selected so. */
  @Nullable Instant instant(ResultSet rows, int column) throws SQLException {
    OffsetDateTime time = rows.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }

  /** Makes a query fetch this many rows at a time, and not all at once. */
  void stream(Link link, Statement query, int rows) throws SQLException {
    query.setFetchSize(rows);
  }

  /** Readies a query that a connection may run many times. */
  void repeat(Statement query) throws SQLException {}

  /** Tells whether a text can be bound at all. */
  boolean takes(String text) {
    return true;
  }

  /** Returns what stands for a value that is compared with each of these columns. */
  public Function<Field, String> comparedMarks(Link link, String from, List<Field> fields)
      throws SQLException {
    return field -> "?";
  }

  /** Returns what stands for a value that is inserted into a column. */
  String insertedMark(Field field) {
    return "?";
  }

  /** Binds a value of one of the classes that {@link Kind} lists. */
  void bind(PreparedStatement statement, int index, Object value) throws SQLException {
    statement.setObject(index, value);
  }

  int typeOfNull(Kind kind) {
    return switch (kind) {
      case BOOLEAN, FLAG -> Types.BOOLEAN;
      case WHOLE, DECIMAL, FLOAT, DOUBLE -> Types.NUMERIC;
      case BYTES -> Types.VARBINARY;
      case DATE, WALL_TIME, INSTANT -> Types.TIMESTAMP;
      default -> Types.VARCHAR;
    };
  }

  /**
   * Returns the type for a new table's column.
   *
   * @param textKeys how many columns of text the primary key has, or 0 if this is not one of them
   */
  public String columnType(Link link, DataType type, int textKeys) throws SQLException {
    return JdbcUtils.getJdbcType(type, JdbcDialects.get(url)).databaseTypeDefinition();
  }

  /** Tells whether a rollback undoes a {@code create table} and a {@code truncate}. */
  public boolean rollsBackDefinitions() {
    return false;
  }

  /** Tells whether it has {@code alter table ... rename to}. */
  public boolean renamesTables() {
    return false;
  }

  /** Tells whether a rollback undoes changes to this table's rows, if the database has any. */
  public boolean rollsBack(Link link, TableName table) throws SQLException {
    return true;
  }

  /** Returns the schema in which a name without one finds its table. */
  public @Nullable String schemaOf(Link link, TableName table) throws SQLException {
    return link.connection().getSchema();
  }

  /** Tells whether a table has a unique index on these columns, or on some of them. */
  public boolean keepsUnique(Link link, TableName table, List<String> columns) throws SQLException {
    Map<String, Boolean> isWithin = new HashMap<>();
    try (ResultSet parts =
        link.connection()
            .getMetaData()
            .getIndexInfo(table.catalogIn(link), table.schemaIn(link), table.name(), true, true)) {
      while (parts.next()) {
        // A part that is an expression has no column.
        String column = parts.getString("COLUMN_NAME");
        isWithin.merge(
            parts.getString("INDEX_NAME"),
            column != null
                && columns.contains(column)
                && parts.getString("FILTER_CONDITION") == null,
            Boolean::logicalAnd);
      }
    }
    return isWithin.containsValue(true);
  }

  /** Returns another table whose rows would change if all of this one's were deleted. */
  public Optional<String> changedByEmptying(Link link, TableName table) throws SQLException {
    try (ResultSet references =
        link.connection()
            .getMetaData()
            .getExportedKeys(table.catalogIn(link), table.schemaIn(link), table.name())) {
      while (references.next()) {
        int rule = references.getInt("DELETE_RULE");
        if (rule != DatabaseMetaData.importedKeyNoAction
            && rule != DatabaseMetaData.importedKeyRestrict
            && !table.isNamedBy(references, "FKTABLE", link)) {
          return Optional.of(references.getString("FKTABLE_NAME"));
        }
      }
    }
    return Optional.empty();
  }

  /** Keeps other writers out until the transaction ends, where deleting every row does not. */
  public void lock(Link link, String table) throws SQLException {}

  /** Returns the statements of an upsert, if Weir knows them. */
  public Optional<MergeSyntax> mergeSyntax() {
    return Optional.empty();
  }

  /** Tells whether a user's statement can be sent for many rows at once. */
  public boolean batches(String statement) {
    return true;
  }

  /** Adds rows to a table. Its name and those of its columns are quoted already. */
  public void insert(Link link, String table, List<String> columns, Values rows, int batchSize)
      throws SQLException {
    List<String> marks = rows.targets().stream().map(this::insertedMark).toList();
    String insert =
        "insert into %s (%s) values (%s)"
            .formatted(table, String.join(", ", columns), String.join(", ", marks));
    try (PreparedStatement statement = link.prepare(Sql.of(insert))) {
      rows.executeInBatches(statement, this, batchSize);
    }
  }
}

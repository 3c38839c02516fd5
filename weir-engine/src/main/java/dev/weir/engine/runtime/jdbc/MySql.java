package dev.weir.engine.runtime.jdbc;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, through the driver of either. */
final class MySql extends Dialect {
  /** An InnoDB key takes 3,072 bytes, at four to a character. Some are left for other columns. */
  private static final int KEY_CHARACTERS = 750;

  private static final int LONGEST_KEY_COLUMN = 255;
  private static final int LARGEST_SCALE = 30;
  private static final int SECONDS_CHARACTERS = "yyyy-mm-dd hh:mm:ss".length();
  private static final int CLOCK_CHARACTERS = "-hhh:mm:ss".length();
  private static final int NANO_DIGITS = 9;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  MySql(String url) {
    super(url);
  }

  @Override
  Map<String, String> driverDefaults() {
    return Map.ofEntries(
        Map.entry("rewriteBatchedStatements", "true"),
        // MariaDB's driver would send any file of this machine that a statement names.
        Map.entry("allowLocalInfile", "false"),
        // MySQL's would replace net_write_timeout, and fail on a zero date.
        Map.entry("netTimeoutForStreamingResults", "0"),
        Map.entry("zeroDateTimeBehavior", "CONVERT_TO_NULL"));
  }

  /**
   * A lenient server would cut a value to fit. One that waits a minute for a slow reader would drop
   * it in mid-result.
   */
  @Override
  void setUp(Link link) throws SQLException {
    link.execute(
        "set session sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'STRICT_ALL_TABLES'),"
            + " net_write_timeout = 86400");
  }

  @Override
  boolean saysNoSuchTable(SQLException failure) {
    return "42S02".equals(failure.getSQLState());
  }

  @Override
  Field field(Field.Described column) {
    Field standard = column.standard();
    if (column.isNamed("year")) {
      return column.as(Kind.WHOLE, DataTypes.IntegerType);
    }
    if (column.isNamed("bit") && column.precision() > 1) {
      return column.as(Kind.BYTES, DataTypes.BinaryType);
    }
    if (column.isNamed("json")) {
      return column.as(Kind.OTHER, DataTypes.StringType);
    }
    return switch (standard.kind()) {
      // The other kinds of text are limited in bytes, which the server checks.
      case TEXT ->
          column.isNamed("char", "varchar") ? standard : column.as(Kind.TEXT, standard.type());
      case BOOLEAN -> column.as(Kind.FLAG, DataTypes.BooleanType);
      case FLOAT, DOUBLE ->
          column.scale() > 0 && column.scale() <= LARGEST_SCALE
              ? column.scaled(standard.kind(), standard.type())
              : standard;
      case WALL_TIME -> time(column, column.isNamed("timestamp") ? Kind.INSTANT : Kind.WALL_TIME);
      case TIME_OF_DAY -> time(column, Kind.TIME_OF_DAY);
      default -> standard;
    };
  }

  /** MySQL's driver gives a time no scale, and both give its length. */
  private static Field time(Field.Described column, Kind kind) {
    boolean isOfDay = kind == Kind.TIME_OF_DAY;
    int digits =
        Math.max(0, column.precision() - (isOfDay ? CLOCK_CHARACTERS : SECONDS_CHARACTERS) - 1);
    return new Field(
        column.name(),
        column.typeName(),
        kind,
        isOfDay ? DataTypes.StringType : DataTypes.TimestampType,
        Field.UNLIMITED,
        digits,
        null);
  }

  /**
   * The server prints a float with six digits, and an instant without its zone. MariaDB's driver
   * prints a time that the JVM's zone skips as a later one.
   */
  @Override
  String selected(Field field, String quotedName) {
    return switch (field.kind()) {
      case FLOAT -> "cast(" + quotedName + " as double)";
      case INSTANT -> "unix_timestamp(" + quotedName + ")";
      case OTHER ->
          StringUtils.equalsAnyIgnoreCase(field.typeName(), "datetime", "timestamp")
              ? "cast(" + quotedName + " as char)"
              : quotedName;
      default -> quotedName;
    };
  }

  @Override
  public Field asReturned(Field field) {
    return field.kind() == Kind.INSTANT ? field.asText() : field;
  }

  /** The first real timestamp is second 1, and 0 stands for the zero date. */
  @Override
  @Nullable Instant instant(ResultSet rows, int column) throws SQLException {
    BigDecimal seconds = rows.getBigDecimal(column);
    return seconds == null || seconds.signum() == 0
        ? null
        : Instant.EPOCH.plusNanos(seconds.movePointRight(NANO_DIGITS).longValueExact());
  }

  /** MySQL's driver streams only at this one size, which MariaDB's refuses. */
  @Override
  void stream(Link link, Statement query, int rows) throws SQLException {
    boolean isMariaDbs = link.connection().getMetaData().getDriverName().contains("MariaDB");
    query.setFetchSize(isMariaDbs ? rows : Integer.MIN_VALUE);
  }

  /** The server refuses to compare a column with text that its character set lacks. */
  @Override
  public Function<Field, String> comparedMarks(Link link, String from, List<Field> fields)
      throws SQLException {
    List<Field> texts = fields.stream().filter(field -> field.kind() == Kind.TEXT).toList();
    Map<Field, String> marks = new HashMap<>();
    if (!texts.isEmpty()) {
      String asked =
          link.quote(texts.stream().map(Field::name).toList()).stream()
              .map("collation(max(%s))"::formatted)
              .collect(Collectors.joining(", "));
      List<String> collations =
          link.firstRow(Sql.of("select " + asked + " from " + from + " where 1 = 0")).orElseThrow();
      for (int index = 0; index < texts.size(); index++) {
        marks.put(texts.get(index), markUnder(collations.get(index)));
      }
    }
    return field -> marks.getOrDefault(field, "?");
  }

  /** It converts the value and not the column, whose index can then be used. */
  private static String markUnder(String collation) {
    String characters = StringUtils.substringBefore(collation, '_');
    return StringUtils.equalsAny(characters, "utf8mb4", "binary")
        ? "?"
        : "convert(? using %s) collate %s".formatted(characters, collation);
  }

  /**
   * A time is bound as text. The drivers would move an instant into a zone of their own choice, and
   * MySQL's drops the fraction of a second when the server is MariaDB.
   */
  @Override
  void bind(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof Float number) {
      statement.setDouble(index, number.doubleValue());
    } else if (value instanceof OffsetDateTime || value instanceof LocalDateTime) {
      statement.setString(index, TIME.format((TemporalAccessor) value));
    } else {
      statement.setObject(index, value);
    }
  }

  @Override
  public String columnType(Link link, DataType type, int textKeys) throws SQLException {
    if (type instanceof StringType && textKeys > 0) {
      // Under the usual collations, keys that differ in case or in trailing spaces are one key.
      boolean isMariaDb =
          link.connection().getMetaData().getDatabaseProductVersion().contains("MariaDB");
      return "varchar(%d) character set utf8mb4 collate %s"
          .formatted(
              Math.min(LONGEST_KEY_COLUMN, KEY_CHARACTERS / textKeys),
              isMariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }
    return switch (type.typeName()) {
      case "string" -> "longtext character set utf8mb4";
      case "binary" -> "longblob";
      case "boolean" -> "boolean";
      case "byte", "short" -> "smallint";
      case "float" -> "float";
      case "timestamp", "timestamp_ntz" -> "datetime(6)";
      default -> super.columnType(link, type, textKeys);
    };
  }

  @Override
  public boolean renamesTables() {
    return true;
  }

  @Override
  public boolean rollsBack(Link link, TableName table) throws SQLException {
    Sql lacksTransactions =
        Sql.of(
            "select 1 from information_schema.tables t"
                + " join information_schema.engines e on e.engine = t.engine"
                + " where t.table_schema = ? and t.table_name = ? and e.transactions <> 'YES'",
            table.schema().orElse(link.connection().getCatalog()),
            table.name());
    return link.firstRow(lacksTransactions).isEmpty();
  }

  @Override
  public Optional<MergeSyntax> mergeSyntax() {
    return Optional.of(
        new MergeSyntax(
            "create temporary table %s as %s",
            List.of(),
            "update %2$s s straight_join %1$s t on %3$s set %5$s where %4$s",
            "t.%1$s = s.%1$s",
            "delete t from %2$s s straight_join %1$s t on %3$s where %4$s"));
  }

  /** MariaDB's driver sends inserts in bulk, where the server refuses {@code insert ... select}. */
  @Override
  public boolean batches(String statement) {
    return !statement.matches("(?is).*\\binsert\\b.*\\bselect\\b.*");
  }

  /**
   * The server reads a timestamp in the connection's zone, where an hour may come twice. So such
   * rows are loaded under UTC, and then moved under the usual zone, which the table's defaults use.
   */
  @Override
  public void insert(Link link, String table, List<String> columns, Values rows, int batchSize)
      throws SQLException {
    // A key of 0 would be replaced by the column's next number.
    link.execute("set session sql_mode = concat(@@sql_mode, ',NO_AUTO_VALUE_ON_ZERO')");
    if (rows.targets().stream().noneMatch(field -> field.kind() == Kind.INSTANT)) {
      super.insert(link, table, columns, rows, batchSize);
      return;
    }
    String list = String.join(", ", columns);
    link.execute(
        "create temporary table weir_utc as select %s from %s limit 0".formatted(list, table));
    link.execute("set @weir_zone = @@time_zone, time_zone = '+00:00'");
    super.insert(link, "weir_utc", columns, rows, batchSize);
    link.execute("set time_zone = @weir_zone");
    link.execute("insert into %s (%s) select * from weir_utc".formatted(table, list));
  }
}

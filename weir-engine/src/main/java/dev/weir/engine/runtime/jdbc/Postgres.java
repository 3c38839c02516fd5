package dev.weir.engine.runtime.jdbc;

import com.google.common.base.Ascii;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/** PostgreSQL. */
final class Postgres extends Dialect {
  private static final int LARGEST_SCALE = 1000;
  private static final int SCALE_RANGE = 1 << 11;

  /** The driver names an array's type after its elements', and gives them no type of JDBC's. */
  private static final Map<String, Integer> ELEMENT_TYPES =
      Map.ofEntries(
          Map.entry("bool", Types.BOOLEAN),
          Map.entry("int2", Types.SMALLINT),
          Map.entry("int4", Types.INTEGER),
          Map.entry("int8", Types.BIGINT),
          Map.entry("numeric", Types.NUMERIC),
          Map.entry("float4", Types.REAL),
          Map.entry("float8", Types.DOUBLE),
          Map.entry("text", Types.VARCHAR),
          Map.entry("varchar", Types.VARCHAR),
          Map.entry("bytea", Types.BINARY),
          Map.entry("date", Types.DATE),
          Map.entry("timestamp", Types.TIMESTAMP));

  Postgres(String url) {
    super(url);
  }

  /** With reWriteBatchedInserts, a user's upsert would fail on a key that comes twice. */
  @Override
  Map<String, String> driverDefaults() {
    return Map.of("ApplicationName", "Weir");
  }

  /** The driver has set the JVM's zone. A bare offset would be read with POSIX's opposite sign. */
  @Override
  void setUp(Link link) throws SQLException {
    ZoneId zone = link.database().zone();
    link.execute(
        zone instanceof ZoneOffset offset
            ? "set time zone interval '%d seconds'".formatted(offset.getTotalSeconds())
            : "set time zone '%s'".formatted(zone.getId()));
  }

  @Override
  String lowered(String word) {
    return Ascii.toLowerCase(word);
  }

  @Override
  Field field(Field.Described column) {
    if (column.sqlType() == Types.ARRAY) {
      String held = StringUtils.removeStart(column.typeName(), "_");
      Field element = field(retyped(column, ELEMENT_TYPES.getOrDefault(held, Types.OTHER), held));
      return new Field(
          column.name(),
          held + "[]",
          Kind.ARRAY,
          DataTypes.createArrayType(element.type()),
          Field.UNLIMITED,
          Field.UNLIMITED,
          element);
    }
    if (column.isNamed("timestamptz")) {
      return column.scaled(Kind.INSTANT, DataTypes.TimestampType);
    }
    if (column.isNamed("uuid")) {
      return column.as(Kind.UUID, DataTypes.StringType);
    }
    // The driver calls money a double, and an enum text, though it equals only its own labels.
    boolean isEnum =
        column.sqlType() == Types.VARCHAR && !column.isNamed("text", "varchar", "name");
    return isEnum || column.isNamed("money")
        ? column.as(Kind.OTHER, DataTypes.StringType)
        : retyped(column, column.sqlType(), column.typeName()).standard();
  }

  /** The driver gives a negative scale as the eleven bits in which it is stored. */
  private static Field.Described retyped(Field.Described column, int sqlType, String typeName) {
    int scale = column.scale() > LARGEST_SCALE ? column.scale() - SCALE_RANGE : column.scale();
    return new Field.Described(column.name(), sqlType, typeName, column.precision(), scale, true);
  }

  /** The driver uses a cursor only inside a transaction. */
  @Override
  void stream(Link link, Statement query, int rows) throws SQLException {
    link.begin();
    query.setFetchSize(rows);
  }

  /** After five runs the driver would fetch values in binary, and print them in its own way. */
  @Override
  void repeat(Statement query) throws SQLException {
    query.unwrap(PGStatement.class).setPrepareThreshold(0);
  }

  @Override
  boolean takes(String text) {
    return text.indexOf('\0') < 0;
  }

  /** Text is bound without a type, so that the server reads it as it would a literal. */
  @Override
  void bind(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof String || value instanceof List) {
      statement.setObject(index, PostgresText.of(value), Types.OTHER);
    } else {
      statement.setObject(index, value);
    }
  }

  @Override
  int typeOfNull(Kind kind) {
    return Types.OTHER;
  }

  @Override
  public boolean rollsBackDefinitions() {
    return true;
  }

  /** It may be any of those on the search path. */
  @Override
  public @Nullable String schemaOf(Link link, TableName table) throws SQLException {
    Sql holder =
        Sql.of(
            "select n.nspname from pg_class c join pg_namespace n on n.oid = c.relnamespace"
                + " where c.oid = to_regclass(?)",
            table.quoted(link));
    return link.firstRow(holder).map(row -> row.get(0)).orElse(null);
  }

  /** The driver lists indexes that failed to build, and takes included columns for keys. */
  @Override
  public boolean keepsUnique(Link link, TableName table, List<String> columns) throws SQLException {
    String indexes =
        """
        select 1 from pg_index
        where indrelid = to_regclass(?) and indisunique and indisvalid and indpred is null
          and (indkey::int2[])[0:indnkeyatts - 1]
            <@ array(select attnum from pg_attribute where attrelid = indrelid and attname = any(?))
        """;
    return link.firstRow(Sql.of(indexes, table.quoted(link), columns)).isPresent();
  }

  /** A deletion reaches a table's heirs too. Of those, only its local partitions are part of it. */
  @Override
  public Optional<String> changedByEmptying(Link link, TableName table) throws SQLException {
    String others =
        """
        with recursive reached(id, is_own) as (
          select to_regclass(?)::oid, true
          union
          select c.oid, c.relispartition and c.relkind <> 'f'
          from reached join pg_inherits on inhparent = id join pg_class c on c.oid = inhrelid)
        select id::regclass::text from reached where not is_own
        union all
        select conrelid::regclass::text from pg_constraint
        where contype = 'f' and confdeltype not in ('a', 'r')
          and confrelid in (select id from reached) and conrelid not in (select id from reached)
        """;
    return link.firstRow(Sql.of(others, table.quoted(link))).map(row -> row.get(0));
  }

  /** Two overwrites at once would each delete only the old rows, and both sets would stay. */
  @Override
  public void lock(Link link, String table) throws SQLException {
    link.execute("lock table " + table + " in share row exclusive mode");
  }

  @Override
  public Optional<MergeSyntax> mergeSyntax() {
    return Optional.of(
        new MergeSyntax(
            "create temporary table %s on commit drop as %s",
            List.of("analyze %s (%s)"),
            "update %1$s t set %5$s from %2$s s where %3$s and %4$s",
            "%1$s = s.%1$s",
            "delete from %s t using %s s where %s and %s"));
  }

  /** COPY passes over rules, and is refused by views and by tables with row security. */
  @Override
  public void insert(Link link, String table, List<String> columns, Values rows, int batchSize)
      throws SQLException {
    Sql isPlain =
        Sql.of(
            "select 1 from pg_class where oid = to_regclass(?) and relkind in ('r', 'p')"
                + " and not relhasrules and not relrowsecurity",
            table);
    if (link.firstRow(isPlain).isEmpty()) {
      super.insert(link, table, columns, rows, batchSize);
      return;
    }
    // The driver's own timer does not cover COPY.
    int timeout = link.database().address().timeoutSeconds();
    if (timeout > 0) {
      link.execute("set local statement_timeout = '%ds'".formatted(timeout));
    }
    Copy.send(link, "%s (%s)".formatted(table, String.join(", ", columns)), rows);
  }
}

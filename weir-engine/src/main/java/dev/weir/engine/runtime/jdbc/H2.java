package dev.weir.engine.runtime.jdbc;

import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** H2, which runs inside Weir's own process unless its URL names a server. */
public final class H2 extends Dialect {
  private static final int NO_SUCH_DATABASE = 90146;
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  H2(String url) {
    super(url);
  }

  public static boolean isEmbedded(String url) {
    return url.startsWith("jdbc:h2:") && !url.matches("(?s)jdbc:h2:(tcp|ssl):.*");
  }

  /** Tells whether no other process can open it while this one has. */
  public static boolean isPrivate(String url) {
    return isEmbedded(url) && !StringUtils.containsIgnoreCase(url, "AUTO_SERVER=TRUE");
  }

  /** Returns an embedded database only if it exists, since connecting would create it. */
  public static Optional<Database> ifExisting(Database database) {
    Database guarded = database.withUrlEnding(";IFEXISTS=TRUE");
    try (Link link = guarded.open()) {
      return Optional.of(link.database());
    } catch (SQLException failure) {
      if (failure.getErrorCode() == NO_SUCH_DATABASE) {
        return Optional.empty();
      }
      throw new DatabaseException("cannot connect to " + database, failure);
    }
  }

  @Override
  void setUp(Link link) throws SQLException {
    link.execute("set time zone '%s'".formatted(link.database().zone().getId()));
    // It would log each failed statement to a file beside the database.
    if (isEmbedded(url()) && !StringUtils.containsIgnoreCase(url(), "trace_") && isAdmin(link)) {
      link.execute("set trace_level_file 0");
    }
  }

  /** It writes a commit to its file up to half a second later. */
  @Override
  void makeDurable(Link link) throws SQLException {
    if (isAdmin(link)) {
      link.execute("checkpoint sync");
    }
  }

  private static boolean isAdmin(Link link) throws SQLException {
    return link.firstRow(
            Sql.of(
                "select 1 from INFORMATION_SCHEMA.USERS where USER_NAME = current_user and IS_ADMIN"))
        .isPresent();
  }

  @Override
  Field field(Field.Described column) {
    if (column.isNamed("uuid")) {
      return column.as(Kind.UUID, DataTypes.StringType);
    }
    if (column.isNamed("decfloat")) {
      return column.asAnyNumber();
    }
    // A column declared as float(24) or less is a real.
    return column.sqlType() == Types.FLOAT && column.isNamed("real")
        ? column.as(Kind.FLOAT, DataTypes.FloatType)
        : column.standard();
  }

  /** Text would become one JSON string. */
  @Override
  String insertedMark(Field field) {
    return field.typeName().equalsIgnoreCase("json") ? "? format json" : "?";
  }

  @Override
  public String columnType(Link link, DataType type, int textKeys) throws SQLException {
    return switch (type.typeName()) {
      case "string" -> "varchar";
      case "binary" -> "varbinary";
      case "timestamp" -> "timestamp with time zone";
      default -> super.columnType(link, type, textKeys);
    };
  }

  @Override
  public boolean renamesTables() {
    return true;
  }

  /**
   * Two overwrites at once would each delete only the old rows. H2 cannot lock a table, so they
   * take turns at a row in a temporary one, which only an administrator is sure to be allowed.
   */
  @Override
  public void lock(Link link, String table) throws SQLException {
    if (!isAdmin(link)) {
      return;
    }
    // A definition would end the open transaction.
    try (Link other = link.database().open()) {
      other.execute(
          "create global temporary table if not exists weir_turns (name varchar primary key) not persistent");
    }
    if (!StringUtils.containsIgnoreCase(url(), "lock_timeout")) {
      link.execute("set lock_timeout " + LONGEST_WAIT.toMillis());
    }
    link.execute(Sql.of("merge into weir_turns key (name) values (?)", table));
  }

  @Override
  public Optional<MergeSyntax> mergeSyntax() {
    return Optional.of(
        new MergeSyntax(
            "create cached local temporary table %s transactional as %s",
            List.of(),
            "merge into %s t using %s s on %s when matched and %s then update set %s",
            "%1$s = s.%1$s",
            "merge into %s t using %s s on %s when matched and %s then delete"));
  }
}

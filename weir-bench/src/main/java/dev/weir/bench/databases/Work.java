package dev.weir.bench.databases;

import com.google.common.base.Stopwatch;
import dev.weir.bench.Timing;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The benchmarks of databases. A write's answer is a digest that the database takes afterwards. */
enum Work {
  APPEND("append 1M rows to PostgreSQL"),
  APPEND_KEYED("append 1M rows to PostgreSQL, with a primary key"),
  UPSERT("upsert 500,000 rows into PostgreSQL, half of them new"),
  READ("read 1M rows from PostgreSQL"),
  LARGE_POSTGRESQL("read 10M rows from PostgreSQL in a 1 GB heap"),
  LARGE_MARIADB("read 10M rows from MariaDB in a 1 GB heap");

  static final String POSTGRESQL = "WEIR_POSTGRESQL";

  /** For a quick try, stands in for the million. */
  static final String ROWS_PROPERTY = "bench.databaseRows";

  static final long ROWS = Long.getLong(ROWS_PROPERTY, 1_000_000);

  private static final String SPARK_ROWS =
      """
      select id, int(id %% 1000) as customer, 'order number ' || id as note,
        cast(id %% 100000 / 100 as decimal(10,2)) as amount, timestamp_seconds(1700000000 + id) as placed
      from range(%d, %d)
      """;
  private static final String POSTGRESQL_ROWS =
      """
      select id, id %% 1000, 'earlier order ' || id, id %% 100000 / 100.0, to_timestamp(1700000000 + id)
      from generate_series(0, %d - 1) id
      """;
  private static final String MARIADB_ROWS =
      """
      select seq, seq %% 1000, concat('earlier order ', seq), seq %% 100000 / 100, from_unixtime(1700000000 + seq)
      from seq_1_to_%d
      """;
  private static final String DIGEST =
      "select concat_ws(' ', count(*), sum(id), sum(customer), sum(length(note)), sum(amount), max(placed)) from orders";

  private final String title;

  Work(String title) {
    this.title = "databases: " + title;
  }

  static List<Work> matching(String pattern) {
    return Stream.of(values())
        .filter(work -> Pattern.compile(pattern).matcher(work.title).find())
        .toList();
  }

  Timing measure(Contender contender) throws Exception {
    String url = System.getenv(this == LARGE_MARIADB ? "WEIR_MARIADB" : POSTGRESQL);
    try (Connection connection = DriverManager.getConnection(url);
        Statement database = connection.createStatement()) {
      return switch (this) {
        case APPEND, APPEND_KEYED, UPSERT ->
            Timing.median(1, 3, () -> write(contender, database, url));
        case READ -> read(contender, database, url, ROWS, 3);
        case LARGE_POSTGRESQL, LARGE_MARIADB -> read(contender, database, url, 10 * ROWS, 1);
      };
    }
  }

  private Timing write(Contender contender, Statement database, String url) throws Exception {
    database.execute("drop table if exists orders");
    create(database, "orders", this == UPSERT ? ROWS / 2 : 0);
    database.execute("checkpoint");
    Stopwatch clock = Stopwatch.createStarted();
    if (this == UPSERT) {
      contender.upsert(SPARK_ROWS.formatted(ROWS / 4, 3 * ROWS / 4), url, "orders");
    } else {
      contender.append(SPARK_ROWS.formatted(0, ROWS), url, "orders");
    }
    long millis = clock.elapsed().toMillis();
    try (ResultSet digest = database.executeQuery(DIGEST)) {
      digest.next();
      return new Timing(title, millis, digest.getString(1));
    }
  }

  /** The table is made by whichever engine comes first. */
  private Timing read(Contender contender, Statement database, String url, long rows, int runs)
      throws Exception {
    String table = "orders_" + rows;
    try (ResultSet found =
        database.getConnection().getMetaData().getTables(null, null, table, null)) {
      if (!found.next()) {
        create(database, table, rows);
      }
    }
    return Timing.median(
        runs / 2, runs, () -> Timing.of(title, () -> contender.read(DIGEST, url, table, rows)));
  }

  private void create(Statement database, String table, long rows) throws SQLException {
    boolean isMariaDb = this == LARGE_MARIADB;
    database.execute(
        "create table %s (id bigint %s, customer int, note text, amount decimal(10,2), placed %s)"
            .formatted(
                table,
                this == APPEND || this == LARGE_POSTGRESQL ? "" : "primary key",
                isMariaDb ? "datetime" : "timestamptz"));
    database.execute(
        "insert into "
            + table
            + " "
            + (isMariaDb ? MARIADB_ROWS : POSTGRESQL_ROWS).formatted(rows));
    if (!isMariaDb) {
      database.execute("vacuum analyze " + table);
    }
  }

  /** Returns the options, the same for both engines, that read a small table on every core. */
  static Map<String, String> partitioning(long rows) {
    return rows > ROWS
        ? Map.of()
        : Map.of(
            "partitionColumn",
            "id",
            "lowerBound",
            "0",
            "upperBound",
            Long.toString(rows),
            "numPartitions",
            Integer.toString(Runtime.getRuntime().availableProcessors()));
  }
}

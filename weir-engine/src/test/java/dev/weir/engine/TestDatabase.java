package dev.weir.engine;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** The kinds of database that tests run on. {@code .ci/with-databases} starts the servers. */
enum TestDatabase {
  H2("timestamp", "real", "\""),
  POSTGRESQL("timestamp", "real", "\""),
  MARIADB("datetime", "float", "`");

  private final String wallTime;
  private final String single;
  private final String quote;

  TestDatabase(String wallTime, String single, String quote) {
    this.wallTime = wallTime;
    this.single = single;
    this.quote = quote;
  }

  /** Returns the URL of a new, empty database, or skips the test if there is no server. */
  String create() throws SQLException {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    if (this == H2) {
      return "jdbc:h2:mem:" + name + ";DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=-1";
    }
    String server = System.getenv("WEIR_" + name());
    assumeTrue(server != null, "needs a server");
    execute(server, "create database " + name);
    return server.replaceFirst("/\\w+\\?", "/" + name + "?");
  }

  /** Returns a script that connects as {@code db}, and defines {@code !native}. */
  String connect(String url) {
    return """
    set spark.sql.shuffle.partitions=2 where type="conf";
    set url='%s' where scope="session";
    set wall_time='%s' where scope="session";
    set single='%s' where scope="session";
    set quote='%s' where scope="session";
    set native='''run command as JDBC.`db._` where `driver-statement-0`="{0}"''' where scope="session";
    connect jdbc where url="${url}" as db;
    """
        .formatted(url, wallTime, single, quote);
  }

  static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}

package dev.weir.bench.streams;

import dev.weir.bench.Timing;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** DuckDB's batch query on the same files: the limit to aim for, and the reference answer. */
final class DuckQueries {
  private DuckQueries() {}

  public static void main(String[] arguments) throws Exception {
    Scale scale = Scale.ofThisJvm();
    for (Job job : Job.matching(arguments[0], scale)) {
      job.measure(scale, () -> run(job)).print();
    }
  }

  /** Reading rows through JDBC is slow, so the clock stops once DuckDB holds them in a table. */
  static Timing run(Job job) throws IOException, SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      long start = System.nanoTime();
      sql.execute(job.text("duckdb.sql"));
      long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
      try (ResultSet rows = sql.executeQuery("select * from answer")) {
        return new Timing(job.name(), millis, checksum(rows).toString());
      }
    }
  }

  private static Checksum checksum(ResultSet rows) throws SQLException {
    int columns = rows.getMetaData().getColumnCount();
    Checksum checksum = new Checksum();
    while (rows.next()) {
      long hash = 0;
      for (int column = 1; column <= columns; column++) {
        hash = Checksum.hash(hash, rows.getObject(column));
      }
      checksum.add(hash);
    }
    return checksum;
  }
}

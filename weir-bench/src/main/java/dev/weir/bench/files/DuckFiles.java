package dev.weir.bench.files;

import dev.weir.bench.Timing;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB, as the limit to aim for. It infers types from a sample, and Weir from every row. */
final class DuckFiles {
  private DuckFiles() {}

  public static void main(String[] arguments) throws Exception {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      for (FileWork work :
          FileWork.matching(arguments[0]).stream().filter(FileWork::duckHasIt).toList()) {
        String columns =
            work.options().containsKey("schema")
                ? FileWork.SCHEMA.replaceAll("(\\w+) (\\w+)", "'$1': '$2'")
                : "";
        String query =
            "with t as (from read_%s('%s/part-*'%s)) %s"
                .formatted(
                    work.format(),
                    work.input(),
                    columns.isEmpty() ? "" : ", columns = {" + columns + "}",
                    work.query());
        Timing.median(
                FileEngine.WARM_UP_RUNS,
                FileEngine.TIMED_RUNS,
                () -> Timing.of(work.name(), () -> answer(sql, query)))
            .print();
      }
    }
  }

  private static double answer(Statement sql, String query) throws SQLException {
    try (ResultSet result = sql.executeQuery(query)) {
      result.next();
      return result.getDouble(1);
    }
  }
}

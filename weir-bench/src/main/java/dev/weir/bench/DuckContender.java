package dev.weir.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Map;

/**
 * DuckDB's built-in functions on the same files: the limit to aim for, and the reference answer.
 */
final class DuckContender {
  private DuckContender() {}

  public static void main(String[] arguments) throws Exception {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      for (Map.Entry<String, Path> table : Readings.tables().entrySet()) {
        sql.execute(
            "create view %s as select * from read_parquet('%s/*.parquet')"
                .formatted(table.getKey(), table.getValue()));
      }
      for (Workload workload : Workload.matching(arguments[0])) {
        Timing.measure(
            workload.name(),
            () -> {
              try (ResultSet result = sql.executeQuery(workload.withBuiltIns())) {
                result.next();
                return result.getDouble(1);
              }
            });
      }
    }
  }
}

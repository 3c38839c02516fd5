package dev.weir.bench.databases;

import dev.weir.bench.SparkContender;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * Spark with batches that the driver rewrites, and a connection for each core. Each partition
 * commits by itself.
 */
record SparkDatabases(SparkSession spark) implements Contender {
  private static final int BATCH_ROWS = 5000;
  private static final String REWRITING = "&reWriteBatchedInserts=true";

  public static void main(String[] arguments) throws Exception {
    try (SparkSession spark = SparkContender.start()) {
      for (Work work : Work.matching(arguments[0])) {
        work.measure(new SparkDatabases(spark)).print();
      }
    }
  }

  @Override
  public void append(String rows, String url, String table) {
    spark
        .sql(rows)
        .write()
        .mode(SaveMode.Append)
        .option("batchsize", BATCH_ROWS)
        .jdbc(url + REWRITING, table, new Properties());
  }

  /** Spark has no upsert, so this is the loop that its users write. */
  @Override
  public void upsert(String rows, String url, String table) {
    String upsert =
        """
        insert into %s values (?, ?, ?, ?, ?) on conflict (id) do update set customer = excluded.customer,
          note = excluded.note, amount = excluded.amount, placed = excluded.placed
        """
            .formatted(table);
    spark.sql(rows).javaRDD().foreachPartition(part -> send(part, url + REWRITING, upsert));
  }

  private static void send(Iterator<Row> rows, String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement statement = connection.prepareStatement(sql)) {
      connection.setAutoCommit(false);
      for (int count = 1; rows.hasNext(); count++) {
        Row row = rows.next();
        for (int column = 0; column < row.length(); column++) {
          statement.setObject(column + 1, row.get(column));
        }
        statement.addBatch();
        if (count % BATCH_ROWS == 0) {
          statement.executeBatch();
        }
      }
      statement.executeBatch();
      connection.commit();
    }
  }

  /** Spark knows MariaDB only under MySQL's scheme, and would quote its columns as text. */
  @Override
  public String read(String query, String url, String table, long rows) {
    String known =
        url.startsWith("jdbc:mariadb:")
            ? url.replace("jdbc:mariadb:", "jdbc:mysql:") + "&permitMysqlScheme"
            : url;
    spark
        .read()
        .format("jdbc")
        .options(Work.partitioning(rows))
        .options(Map.of("url", known, "dbtable", table, "fetchsize", Integer.toString(BATCH_ROWS)))
        .load()
        .createOrReplaceTempView("orders");
    return spark.sql(query).first().getString(0);
  }
}

package dev.weir.engine.jdbc;

import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.TableName;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** The options of everything that writes rows to a database. */
record Writing(int batchSize, Optional<Integer> isolation) {
  private static final Option<Integer> BATCH_SIZE =
      Option.count("batchsize", "The rows sent in one round trip; 5,000 by default.", 1);
  private static final Option<Integer> ISOLATION =
      Option.choice(
          "isolationLevel",
          "The transaction's isolation. With NONE there is none, and a failure leaves part of the rows.",
          Map.of(
              "NONE", Connection.TRANSACTION_NONE,
              "READ_UNCOMMITTED", Connection.TRANSACTION_READ_UNCOMMITTED,
              "READ_COMMITTED", Connection.TRANSACTION_READ_COMMITTED,
              "REPEATABLE_READ", Connection.TRANSACTION_REPEATABLE_READ,
              "SERIALIZABLE", Connection.TRANSACTION_SERIALIZABLE));
  private static final Option<Integer> CONNECTIONS =
      Option.count("numPartitions", "The most connections to write on. A save takes only one.", 1);

  private static final int USUAL_BATCH_SIZE = 5000;

  static final OptionSet OPTIONS =
      Login.OPTIONS
          .and(BATCH_SIZE, ISOLATION, CONNECTIONS)
          .and(StreamOptions.ALL.declared().toArray(Option<?>[]::new));

  static Writing of(Invocation invocation) {
    Options given = invocation.options();
    return new Writing(given.find(BATCH_SIZE).orElse(USUAL_BATCH_SIZE), given.find(ISOLATION));
  }

  static void refusePartitions(DataSink.Saving saving) {
    if (!saving.partitionBy().isEmpty()) {
      throw new ScriptException(
          saving.partitionBy().get(0).position(),
          "a database partitions its own tables, so leave partitionBy out");
    }
  }

  boolean isTransactional() {
    return !isolation.equals(Optional.of(Connection.TRANSACTION_NONE));
  }

  void requireRollback(Link link) throws SQLException {
    if (isTransactional() && !link.connection().getMetaData().supportsTransactions()) {
      throw noTransactions(link.database().toString());
    }
  }

  void requireRollback(Link link, TableName table) throws SQLException {
    requireRollback(link);
    if (isTransactional() && !link.dialect().rollsBack(link, table)) {
      throw noTransactions("this table");
    }
  }

  private static DatabaseException noTransactions(String store) {
    return new DatabaseException(
        store
            + " has no transactions, so a failure would leave part of the rows; isolationLevel=\"NONE\" accepts that");
  }

  void begin(Link link) throws SQLException {
    if (isTransactional()) {
      if (isolation.isPresent()) {
        link.connection().setTransactionIsolation(isolation.get());
      }
      link.begin();
    }
  }
}

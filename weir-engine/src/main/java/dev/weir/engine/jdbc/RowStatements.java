package dev.weir.engine.jdbc;

import dev.weir.engine.catalyst.jdbc.ComputedRows;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.runtime.jdbc.ColumnFit;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.Sql;
import dev.weir.engine.runtime.jdbc.TableName;
import dev.weir.engine.runtime.jdbc.Values;
import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Runs statements for each row of a batch, in one transaction and exactly once.
 *
 * @param label stands for the target in the table of commits
 */
record RowStatements(
    Database database,
    List<NativeStatement> statements,
    List<ColumnFit> columns,
    Writing writing,
    String label)
    implements StreamRun.BatchWriter {
  private static final String FAILURE = "cannot write the batch";

  /** Runs what comes first, and refuses statements that do not fit the columns. */
  void start(List<NativeStatement> first) {
    try (Link link = database.connect()) {
      first.forEach(statement -> statement.run(link));
      link.commit();
      writing.requireRollback(link);
      NativeStatement widest =
          Collections.max(statements, Comparator.comparingInt(each -> parametersOf(each, link)));
      int parameters = parametersOf(widest, link);
      if (parameters != columns.size()) {
        throw new ScriptException(
            widest.sql().position(),
            "%s has %d question marks, and each row has %d columns"
                .formatted(widest.option(), parameters, columns.size()));
      }
    } catch (SQLException failure) {
      throw new DatabaseException(FAILURE, failure);
    }
  }

  private static int parametersOf(NativeStatement statement, Link link) {
    try (PreparedStatement prepared = link.prepare(Sql.of(statement.sql().text()))) {
      return prepared.getParameterMetaData().getParameterCount();
    } catch (SQLException failure) {
      throw statement.failed(failure);
    }
  }

  @Override
  public void write(Dataset<Row> rows, String streamId, long batch) throws IOException {
    try (ComputedRows computed = new ComputedRows(rows)) {
      Database.Work<Boolean> work = link -> writeOnce(link, computed.as(columns), streamId, batch);
      if (isRecorded(streamId)) {
        Outages.outlasting(database, FAILURE, work);
      } else {
        database.using(FAILURE, work);
      }
    }
  }

  /** A batch table has no stream's id, and nothing to resume. */
  private boolean isRecorded(String streamId) {
    return !streamId.isEmpty() && writing.isTransactional();
  }

  private boolean writeOnce(Link link, Values rows, String streamId, long batch)
      throws SQLException {
    if (!isRecorded(streamId)) {
      writing.begin(link);
    } else {
      Commits commits = new Commits(link, new TableName(List.of(label)), streamId);
      writing.begin(link);
      if (Commits.isWritten(batch, commits.lock())) {
        return false;
      }
      commits.record(new Commits.Progress(batch, false));
    }
    // They are closed with the connection.
    List<PreparedStatement> prepared = new ArrayList<>();
    for (NativeStatement statement : statements) {
      prepared.add(link.prepare(Sql.of(statement.sql().text())));
    }
    if (prepared.size() == 1 && link.dialect().batches(statements.getFirst().sql().text())) {
      rows.executeInBatches(prepared.get(0), link.dialect(), writing.batchSize());
    } else {
      rows.executeInTurn(prepared, link.dialect());
    }
    link.commit();
    return true;
  }
}

package dev.weir.engine.jdbc;

import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.Sql;
import dev.weir.engine.runtime.jdbc.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * A stream's row in the table {@code weir_commits}, which holds the last batch that it wrote to a
 * target. The row changes in the batch's own transaction, so a batch that is run again is skipped.
 */
final class Commits {
  private static final String TABLE = "weir_commits";
  private static final int VERSION = 1;
  private static final int NAME_CHARACTERS = 255;
  private static final long NO_BATCH = -1;
  private static final String ITS_ROW = " where stream_id = ? and target = ?";

  /**
   * What the row says.
   *
   * @param holdsOnlyTheStream whether the target holds a changelog's result, and nothing else
   */
  record Progress(long batch, boolean holdsOnlyTheStream) {}

  private final Link link;
  private final String table;
  private final String stream;
  private final String target;

  /**
   * Creates the table beside the target, and the row, if they are not there. No transaction may be
   * open: in MySQL, two that each lock a missing row and then insert it would deadlock.
   */
  Commits(Link link, TableName target, String stream) throws SQLException {
    this.link = link;
    this.table = target.sibling(TABLE, link).quoted(link);
    this.stream = stream;
    this.target = StringUtils.left(target.name(), NAME_CHARACTERS);
    if (link.findFields(table).isEmpty()) {
      create();
    }
    if (row().isEmpty()) {
      link.execute(
          Sql.of(
              "insert into %s (stream_id, target, format_version, batch, sole_writer) values (?, ?, ?, ?, 0)"
                  .formatted(table),
              stream,
              this.target,
              VERSION,
              NO_BATCH));
    }
  }

  private void create() throws SQLException {
    try {
      link.execute(
          """
          create table %s (stream_id varchar(36) not null, target varchar(%d) not null,
            format_version integer not null, batch decimal(19) not null, sole_writer integer not null,
            primary key (stream_id, target))
          """
              .formatted(table, NAME_CHARACTERS));
    } catch (SQLException failure) {
      // Another stream may have been quicker.
      if (link.findFields(table).isEmpty()) {
        throw new DatabaseException(
            "cannot create %s, where a stream notes the batches that it has written"
                .formatted(TABLE),
            failure);
      }
    }
  }

  /** Forgets a stream whose target has had to be created anew. */
  void forget() throws SQLException {
    record(new Progress(NO_BATCH, false));
  }

  /**
   * Reads the row and holds it until the transaction ends, so that a killed process's commit, if it
   * is still under way, is waited for.
   */
  Progress lock() throws SQLException {
    link.execute(Sql.of("update " + table + " set batch = batch" + ITS_ROW, stream, target));
    List<String> row = row().orElseThrow();
    if (Integer.parseInt(row.get(0)) != VERSION) {
      throw new DatabaseException(
          "this stream's row in %s was written by a newer Weir; run that one".formatted(TABLE));
    }
    return new Progress(Long.parseLong(row.get(1)), row.get(2).equals("1"));
  }

  private Optional<List<String>> row() throws SQLException {
    return link.firstRow(
        Sql.of(
            "select format_version, batch, sole_writer from " + table + ITS_ROW, stream, target));
  }

  void record(Progress progress) throws SQLException {
    link.execute(
        Sql.of(
            "update " + table + " set batch = ?, sole_writer = ?" + ITS_ROW,
            progress.batch,
            progress.holdsOnlyTheStream ? 1 : 0,
            stream,
            target));
  }

  /** Tells whether a batch is in the target already. Only the last one is ever run again. */
  static boolean isWritten(long batch, Progress progress) {
    if (batch < progress.batch) {
      throw new DatabaseException(
          "the database holds this stream up to batch %d, and its checkpoint is at batch %d; if an older checkpoint was put back, start again with another checkpointLocation"
              .formatted(progress.batch, batch));
    }
    return batch == progress.batch;
  }
}

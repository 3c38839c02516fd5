package dev.weir.engine.jdbc;

import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.catalyst.stream.StreamSettings;
import dev.weir.engine.core.ChangelogTable;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.Sql;
import dev.weir.engine.runtime.jdbc.TableName;
import java.io.IOException;
import java.sql.SQLException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Writes each batch of a stream to a table, in a transaction of its own, and exactly once. */
final class StreamWrite implements StreamRun.BatchWriter {
  private final TableSave save;
  private final Database database;
  private final StreamSettings settings;
  private final boolean overwrites;
  private final Target target;

  /** Whether this run created the table, and has yet to forget what an earlier one was given. */
  private boolean isNew;

  StreamWrite(
      TableSave save, Database database, StreamSettings settings, SaveMode mode, boolean resumes)
      throws IOException {
    this.save = save;
    this.database = database;
    this.settings = settings;
    this.overwrites = mode == SaveMode.Overwrite && save.takesChanges();
    this.target = database.using(save.failure(), link -> open(link, resumes));
  }

  private Target open(Link link, boolean resumes) throws SQLException {
    isNew = !save.exists(link);
    if (isNew) {
      link.execute(save.definition(link, save.name(link)));
    }
    Target checked = save.checkedTarget(link, isComplete() || overwrites, !isComplete());
    // The first batch looks again, but may be long in coming.
    if (save.takesChanges() && !resumes && !overwrites) {
      requireEmpty(link, checked.name());
    }
    return checked;
  }

  private static void requireEmpty(Link link, TableName table) throws SQLException {
    if (link.firstRow(Sql.of("select 1 from " + table.quoted(link))).isPresent()) {
      throw ChangelogTable.hasOtherRows(table.toString());
    }
  }

  private boolean isComplete() {
    return settings.mode() == OutputMode.COMPLETE;
  }

  @Override
  public void write(Dataset<Row> rows, String streamId, long batch) throws IOException {
    // Even a batch that is in the table already must be computed, to advance the stream's state.
    try (TableSave.Prepared prepared =
        isComplete()
            ? save.prepareToFill(rows, target, database.zone())
            : save.prepareToAdd(rows, target, database.zone())) {
      Database.Work<Boolean> work = link -> writeOnce(link, prepared, streamId, batch);
      if (save.writing().isTransactional()) {
        Outages.outlasting(database, save.failure(), work);
      } else {
        database.using(save.failure(), work);
      }
    }
  }

  private boolean writeOnce(Link link, TableSave.Prepared rows, String streamId, long batch)
      throws SQLException {
    if (!save.writing().isTransactional()) {
      write(link, rows);
      return true;
    }
    Commits commits = new Commits(link, target.name(), streamId);
    if (isNew) {
      commits.forget();
      isNew = false;
    }
    save.writing().begin(link);
    Commits.Progress before = commits.lock();
    if (Commits.isWritten(batch, before)) {
      return false;
    }
    if (save.takesChanges()) {
      readyForChanges(link, before, batch);
    }
    write(link, rows);
    commits.record(new Commits.Progress(batch, save.takesChanges()));
    link.commit();
    return true;
  }

  private void write(Link link, TableSave.Prepared rows) throws SQLException {
    if (isComplete()) {
      save.empty(link, target);
      save.fill(link, rows);
    } else if (save.takesChanges()) {
      // A key whose state has expired is inserted anew.
      save.apply(link, rows, settings.stateTtl().isEmpty());
    } else {
      save.add(link, rows);
    }
  }

  /** Makes sure that the table has had every change before this batch, and holds nothing else. */
  private void readyForChanges(Link link, Commits.Progress before, long batch) throws SQLException {
    if (batch == 0 && overwrites) {
      save.empty(link, target);
    } else if (batch == 0) {
      requireEmpty(link, target.name());
    } else if (!before.holdsOnlyTheStream()) {
      throw ChangelogTable.lacksTheStart(target.name().toString());
    } else if (batch != before.batch() + 1) {
      throw ChangelogTable.isOutOfStep(target.name().toString(), before.batch(), batch);
    }
  }
}

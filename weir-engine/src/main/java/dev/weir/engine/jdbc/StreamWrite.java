package dev.weir.engine.jdbc;

import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.catalyst.stream.StreamSettings;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Writes each batch of a stream to a table, in a transaction of its own, and exactly once. */
final class StreamWrite implements StreamRun.BatchWriter {
  private final TableSave save;
  private final Database database;
  private final StreamSettings settings;
  private final boolean overwrites;
  private final Consumer<String> notices;
  private final Target target;

  /** Whether this run created the table, and has not written to it yet. */
  private boolean isNew;

  StreamWrite(
      TableSave save,
      Database database,
      StreamSettings settings,
      SaveMode mode,
      Consumer<String> notices)
      throws IOException {
    this.save = save;
    this.database = database;
    this.settings = settings;
    this.overwrites = mode == SaveMode.Overwrite && save.takesChanges();
    this.notices = notices;
    this.target = Login.using(database, save.failure(), this::open);
  }

  private Target open(Link link) throws SQLException {
    isNew = !save.exists(link);
    if (isNew) {
      link.execute(save.definition(link, save.name(link)));
    }
    return save.checkedTarget(link, isComplete() || overwrites, !isComplete());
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
      Login.using(database, save.failure(), link -> writeOnce(link, prepared, streamId, batch));
    }
    isNew = false;
  }

  private boolean writeOnce(Link link, TableSave.Prepared rows, String streamId, long batch)
      throws SQLException {
    if (!save.writing().isTransactional()) {
      write(link, rows, false);
      return true;
    }
    Commits commits = new Commits(link, target.name(), streamId);
    if (isNew) {
      commits.forget();
    }
    save.writing().begin(link);
    Commits.Progress before = commits.lock();
    if (Commits.isWritten(batch, before)) {
      return false;
    }
    boolean isOnlyWriter = save.takesChanges() && continues(link, before, batch);
    // A key whose state has expired is inserted anew.
    write(link, rows, isOnlyWriter && settings.stateTtl().isEmpty());
    commits.record(new Commits.Progress(batch, isOnlyWriter));
    link.commit();
    return true;
  }

  private void write(Link link, TableSave.Prepared rows, boolean holdsOnlyTheResult)
      throws SQLException {
    if (isComplete()) {
      save.empty(link, target);
      save.fill(link, rows);
    } else if (save.takesChanges()) {
      save.apply(link, rows, holdsOnlyTheResult);
    } else {
      save.add(link, rows);
    }
  }

  /** Makes sure that the table has had every change, and tells whether it holds nothing else. */
  private boolean continues(Link link, Commits.Progress before, long batch) throws SQLException {
    if (!before.isNone()) {
      if (batch != before.batch() + 1) {
        throw new DatabaseException(
            "the table %s has this stream's changes up to batch %d, and the next to come is batch %d; start again with save overwrite and another checkpointLocation"
                .formatted(target.name(), before.batch(), batch));
      }
      return before.holdsOnlyTheStream();
    }
    if (batch > 0) {
      notices.accept(
          "%s gets only the changes from here on, since the checkpoint has had earlier ones"
              .formatted(target.name()));
      return false;
    }
    if (overwrites) {
      save.empty(link, target);
    }
    boolean isEmpty =
        link.firstRow(Sql.of("select 1 from " + target.name().quoted(link))).isEmpty();
    if (!isEmpty) {
      notices.accept(
          "%s has rows already, which stay unless the stream has their keys; save overwrite removes them"
              .formatted(target.name()));
    }
    return isEmpty;
  }
}

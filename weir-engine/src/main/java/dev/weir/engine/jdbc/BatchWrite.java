package dev.weir.engine.jdbc;

import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.TableName;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Saves a batch table: all of it or, if anything fails, none of it. */
final class BatchWrite {
  private static final int MOST_TRIES = 10;

  private final TableSave save;
  private final Database database;
  private final SaveMode mode;
  private final Position place;

  BatchWrite(TableSave save, Database database, SaveMode mode, Position place) {
    this.save = save;
    this.database = database;
    this.mode = mode;
    this.place = place;
  }

  /** Refuses what {@link #write} would before it computes a row. */
  void rehearse() throws IOException {
    database.using(
        save.failure(),
        link -> save.exists(link) ? existing(link) : save.definition(link, save.name(link)));
  }

  void write(Dataset<Row> rows) throws IOException {
    database.using(save.failure(), link -> write(link, rows));
  }

  private boolean write(Link link, Dataset<Row> rows) throws SQLException, IOException {
    if (!save.exists(link)) {
      create(link, rows);
      return true;
    }
    Optional<Target> target = existing(link);
    if (target.isEmpty()) {
      return false;
    }
    try (TableSave.Prepared prepared =
        mode == SaveMode.Overwrite
            ? save.prepareToFill(rows, target.get(), database.zone())
            : save.prepareToAdd(rows, target.get(), database.zone())) {
      // Two overwrites of an empty MySQL table deadlock, and the server undoes one of them.
      for (int tries = 1; ; tries++) {
        try {
          // A server may have dropped the first connection while the query ran.
          return database.using(save.failure(), writer -> store(writer, target.get(), prepared));
        } catch (DatabaseException failure) {
          if (!failure.isDeadlock() || !save.writing().isTransactional() || tries == MOST_TRIES) {
            throw failure;
          }
        }
      }
    }
  }

  private boolean store(Link link, Target target, TableSave.Prepared rows) throws SQLException {
    save.writing().begin(link);
    if (mode == SaveMode.Overwrite) {
      save.empty(link, target);
      save.fill(link, rows);
    } else {
      save.add(link, rows);
    }
    link.commit();
    return true;
  }

  /** Returns the table, unless it is to be left alone. */
  private Optional<Target> existing(Link link) throws SQLException {
    if (mode == SaveMode.ErrorIfExists) {
      throw new ScriptException(
          place,
          "the table %s already exists".formatted(save.name(link)),
          "say what to do about it: save append, save overwrite or save ignore");
    }
    return mode == SaveMode.Ignore
        ? Optional.empty()
        : Optional.of(
            save.checkedTarget(link, mode == SaveMode.Overwrite, mode == SaveMode.Append));
  }

  /** Where no rollback would remove the table, it is filled under another name if it can be. */
  private void create(Link link, Dataset<Row> rows) throws SQLException, IOException {
    TableName name = save.name(link);
    boolean isUndone = link.dialect().rollsBackDefinitions() && save.writing().isTransactional();
    TableName draft =
        link.dialect().renamesTables()
            ? name.sibling("weir_new_" + UUID.randomUUID().toString().replace("-", ""), link)
            : name;
    String definition = save.definition(link, draft);
    if (isUndone) {
      save.writing().begin(link);
      link.execute(definition);
      fill(link, draft, rows);
      return;
    }
    link.execute(definition);
    try {
      save.writing().requireRollback(link, draft);
      save.writing().begin(link);
      fill(link, draft, rows);
      if (!draft.equals(name)) {
        link.execute(
            "alter table %s rename to %s".formatted(draft.quoted(link), name.quoted(link)));
        link.commit();
      }
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      drop(link, draft, failure);
      throw failure;
    }
  }

  private void fill(Link link, TableName table, Dataset<Row> rows)
      throws SQLException, IOException {
    try (TableSave.Prepared prepared =
        save.prepareToFill(rows, save.target(link, table), database.zone())) {
      save.fill(link, prepared);
      link.commit();
    }
  }

  private void drop(Link broken, TableName table, Exception cause) {
    try (Link link = database.connect()) {
      broken.close();
      link.execute("drop table " + table.quoted(link));
    } catch (SQLException | DatabaseException failure) {
      cause.addSuppressed(failure);
    }
  }
}

package dev.weir.engine.jdbc;

import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Upserts;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.engine.streams.StreamSaves;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Position;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** {@code save ... as jdbc}. */
public final class JdbcSink implements DataSink {
  static final Option<Boolean> TRUNCATE =
      Option.flag(
          "truncate",
          "On PostgreSQL, overwrites by truncate, which is quicker and makes readers wait.");

  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public String description() {
    return "Writes to a database's table in one transaction; a stream, in one for each batch.";
  }

  @Override
  public OptionSet options() {
    return Writing.OPTIONS
        .and(Upserts.ID_COLS, Upserts.ID_COL, Upserts.ORDER_COL)
        .and(TRUNCATE, NewTable.TYPES, NewTable.CLAUSES);
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    Save save = new Save(invocation, saving);
    Step step =
        Step.of(save::run)
            .rehearsedBy(save::rehearse)
            .needing(Access.Kind.WRITE_TABLE, save.qualifiedName);
    return save.login.authorizing(save.stream.authorizing(step), NewTable.CLAUSES);
  }

  private static final class Save {
    private final Invocation invocation;
    private final Saving saving;
    private final Login login;
    private final String qualifiedName;
    private final StreamOptions stream;
    private final Optional<Upserts> upserts;

    Save(Invocation invocation, Saving saving) {
      this.invocation = invocation;
      this.saving = saving;
      this.login = new Login(invocation);
      this.qualifiedName = new TablePath(invocation.path()).qualified(login);
      this.stream = StreamOptions.of(invocation);
      this.upserts = Upserts.of(invocation, stream.mode());
      Writing.refusePartitions(saving);
      if (upserts.isPresent() && login.dialect().mergeSyntax().isEmpty()) {
        throw new ScriptException(
            upserts.get().place(),
            "Weir upserts only into PostgreSQL, MySQL, MariaDB and H2",
            "elsewhere, save as streamJDBC with the database's own merge statement");
      }
      if (upserts.isPresent() && !Writing.of(invocation).isTransactional()) {
        throw new ScriptException(upserts.get().place(), "an upsert needs a transaction");
      }
    }

    Optional<Dataset<Row>> run(Workspace workspace) throws IOException {
      Dataset<Row> table = workspace.table(saving.table());
      if (table.isStreaming()) {
        checkForStream();
        StreamSaves.start(
            workspace,
            table,
            stream,
            invocation.caller(),
            (columns, resumes) ->
                new StreamWrite(
                    ofStream(columns),
                    login.database(workspace),
                    stream.settings(),
                    saving.mode(),
                    resumes));
      } else {
        Dataset<Row> rows = ofBatch(table);
        TableSave save = new TableSave(invocation, rows, upserts, false);
        new BatchWrite(save, login.database(workspace), modeForBatch(), place()).write(rows);
      }
      return Optional.empty();
    }

    Optional<Dataset<Row>> rehearse(Workspace workspace) throws IOException {
      Dataset<Row> table = workspace.table(saving.table());
      if (table.isStreaming()) {
        checkForStream();
      }
      TableSave save =
          table.isStreaming()
              ? ofStream(StreamSaves.rehearse(workspace, table, stream))
              : new TableSave(invocation, ofBatch(table), upserts, false);
      Optional<Database> database =
          login.wouldHaveRunStatements(workspace)
              ? Optional.empty()
              : login.existingDatabase(workspace);
      if (database.isPresent()) {
        boolean adds = table.isStreaming() && stream.mode() != OutputMode.COMPLETE;
        new BatchWrite(save, database.get(), adds ? SaveMode.Append : modeForBatch(), place())
            .rehearse();
      }
      // It is the first save that would have given the table its columns.
      if (workspace.findRehearsedSave(qualifiedName).isEmpty()) {
        workspace.rehearseSave(qualifiedName, save.shape());
      }
      login.rehearseSave(workspace);
      return Optional.empty();
    }

    private void checkForStream() {
      stream.requireCheckpoint(invocation, "jdbc");
      if (stream.mode() == OutputMode.UPDATE && upserts.isEmpty()) {
        throw new ScriptException(
            place(),
            "with mode=\"update\" a row comes again whenever it changes; name its key with idCols",
            "to keep every version, use mode=\"changelog\" without idCols");
      }
    }

    private TableSave ofStream(Dataset<Row> columns) {
      return new TableSave(
          invocation,
          columns,
          upserts,
          stream.mode() == OutputMode.CHANGELOG && upserts.isPresent());
    }

    /** A batch table is saved as a stream of one batch would be, so that one script serves both. */
    private Dataset<Row> ofBatch(Dataset<Row> table) {
      return upserts.isPresent() ? table : stream.asOnlyBatch(table);
    }

    private SaveMode modeForBatch() {
      return stream.mode() == OutputMode.COMPLETE ? SaveMode.Overwrite : saving.mode();
    }

    private Position place() {
      return invocation.path().position();
    }
  }
}

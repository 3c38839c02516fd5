package dev.weir.engine.delta;

import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.SaveOptions;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Upserts;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.engine.streams.StreamSaves;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.run.Condition;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** {@code save ... as delta}. */
public final class DeltaSink implements DataSink {
  static final Option<Boolean> MORE_COLUMNS =
      Option.flag("mergeSchema", "Whether new columns are added to the table.");
  static final Option<Boolean> NEW_COLUMNS =
      Option.flag(
          "overwriteSchema",
          "Whether an overwrite replaces the table's columns and partitions too.");
  private static final Option<Rendered> REPLACED =
      Option.text(
          "replaceWhere", "An overwrite replaces only the rows for which this condition holds.");
  private static final Option<Rendered> MODE =
      new Option<>(
          "mode",
          "What a stream writes for each batch; append by default. With path, the path is a folder even if there is a lake.",
          "append, changelog, complete, update, path",
          false,
          value -> value);
  private static final List<String> DELTAS_OWN =
      List.of(
          "userMetadata",
          "compression",
          "maxRecordsPerFile",
          "optimizeWrite",
          "txnAppId",
          "txnVersion");

  @Override
  public String name() {
    return "delta";
  }

  @Override
  public List<String> aliases() {
    return List.of("rate");
  }

  @Override
  public String description() {
    return "A Delta table, to which each save or batch is one commit.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
            MODE,
            Upserts.ID_COLS,
            Upserts.ID_COL,
            Upserts.ORDER_COL,
            MORE_COLUMNS,
            NEW_COLUMNS,
            REPLACED,
            SaveOptions.FILE_COUNT,
            SaveOptions.DYNAMIC_OVERWRITE)
        .and(
            StreamOptions.ALL.declared().stream()
                .filter(option -> !option.name().equals(MODE.name()))
                .toArray(Option<?>[]::new))
        .handingOn(() -> DELTAS_OWN, "delta.");
  }

  @Override
  public Step save(Invocation written, Saving saving) {
    boolean isPath =
        written
            .options()
            .find(MODE)
            .filter(mode -> mode.text().equalsIgnoreCase("path"))
            .isPresent();
    Invocation invocation = isPath ? written.without(MODE) : written;
    DeltaFolder folder = DeltaFolder.of(invocation.path(), invocation.caller(), isPath);
    StreamOptions stream = StreamOptions.of(invocation);
    Optional<Upserts> key = Upserts.of(invocation, stream.mode());
    Save save = new Save(invocation, saving, folder, stream, key);
    Optional<Rendered> condition =
        invocation.options().find(REPLACED).map(where -> Condition.onColumns("select ", where));
    condition.ifPresent(invocation.caller()::checkSql);
    Step.Action run =
        workspace -> {
          // Delta parses it itself, and would not ask what the user may call.
          condition.ifPresent(sql -> workspace.parse(sql).selected());
          return save.run(workspace);
        };
    return stream.authorizing(folder.writing(Step.of(run).rehearsedBy(save::rehearse)));
  }

  private record Save(
      Invocation invocation,
      Saving saving,
      DeltaFolder folder,
      StreamOptions stream,
      Optional<Upserts> key) {
    Optional<Dataset<Row>> run(Workspace workspace) throws IOException {
      DeltaWriter writer = writer(workspace);
      Dataset<Row> table = saving.tableIn(workspace);
      if (table.isStreaming()) {
        StreamSaves.start(
            workspace, table, stream, invocation.caller(), streamOf(table, writer)::open);
      } else {
        Conflicts.retrying(() -> saveBatch(writer, asBatch(table)));
      }
      return Optional.empty();
    }

    Optional<Dataset<Row>> rehearse(Workspace workspace) throws IOException {
      DeltaWriter writer = writer(workspace);
      Dataset<Row> table = saving.tableIn(workspace);
      key.ifPresent(ids -> ids.keysIn(table));
      key.ifPresent(ids -> ids.orderIn(table));
      Dataset<Row> stored =
          table.isStreaming()
              ? streamOf(table, writer).stored(StreamSaves.rehearse(workspace, table, stream))
              : writer.fitted(asBatch(table), saving.mode());
      if (writer.existing(table).isEmpty() || saving.mode() == SaveMode.Overwrite) {
        workspace.rehearseSave(folder.path(), stored);
      }
      return Optional.empty();
    }

    private void saveBatch(DeltaWriter writer, Dataset<Row> table) throws IOException {
      SaveMode mode = saving.mode();
      if (mode == SaveMode.Append && key.isPresent()) {
        writer.upsert(table, key.get());
      } else if (mode == SaveMode.Append
          || mode == SaveMode.Overwrite
          || writer.existing(table).isEmpty()) {
        writer.write(key.map(ids -> ids.onePerKey(table)).orElse(table), mode, Map.of());
      } else if (mode == SaveMode.ErrorIfExists) {
        throw new ScriptException(
            folder.written().position(),
            "the Delta table '%s' already exists".formatted(folder.written()),
            "'save overwrite' replaces its rows, and 'save append' adds to them");
      }
    }

    private DeltaWriter writer(Workspace workspace) {
      workspace.sql().useDelta();
      return new DeltaWriter(workspace, folder, invocation, saving.partitionBy());
    }

    private DeltaStream streamOf(Dataset<Row> table, DeltaWriter writer) throws IOException {
      return new DeltaStream(writer, table, stream, saving.mode(), key);
    }

    private Dataset<Row> asBatch(Dataset<Row> table) {
      return key.isPresent() ? table : stream.asOnlyBatch(table);
    }
  }
}

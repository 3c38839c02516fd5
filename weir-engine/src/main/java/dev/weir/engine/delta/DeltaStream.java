package dev.weir.engine.delta;

import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.catalyst.stream.StreamSources;
import dev.weir.engine.core.ChangelogTable;
import dev.weir.engine.core.Upserts;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Writes each batch of a stream into a Delta table, exactly once. */
final class DeltaStream implements StreamRun.BatchWriter {
  private final DeltaWriter writer;
  private final OutputMode mode;
  private final Optional<Upserts> key;
  private final boolean overwrites;
  private final boolean forgetsKeys;
  private boolean hasWritten;

  /** Refuses a stream that the table cannot take. */
  DeltaStream(
      DeltaWriter writer,
      Dataset<Row> table,
      StreamOptions options,
      SaveMode saving,
      Optional<Upserts> key)
      throws IOException {
    this.writer = writer;
    this.mode = options.mode();
    this.key = key;
    this.forgetsKeys = options.settings().stateTtl().isPresent();
    this.overwrites = saving == SaveMode.Overwrite;
    options.requireCheckpoint(writer.invocation(), "delta");
    if (mode == OutputMode.UPDATE && key.isEmpty()) {
      throw new ScriptException(
          place(), "mode=\"update\" needs the option idCols, to know which rows it replaces");
    }
    Path folder = writer.folder().qualified(writer.workspace());
    if (StreamSources.reads(table, folder, writer.workspace().sql().hadoop())) {
      throw new ScriptException(place(), "a stream cannot be saved into a table that it reads");
    }
  }

  private boolean takesChanges() {
    return mode == OutputMode.CHANGELOG && key.isPresent();
  }

  private Position place() {
    return writer.folder().written().position();
  }

  /** Returns the columns that the table gets of those that the sink is given. */
  Dataset<Row> stored(Dataset<Row> columns) throws IOException {
    key.ifPresent(ids -> ids.keysIn(columns));
    return writer.fitted(
        takesChanges() ? Upserts.queryColumns(columns) : columns,
        mode == OutputMode.COMPLETE ? SaveMode.Overwrite : SaveMode.Append);
  }

  StreamRun.BatchWriter open(Dataset<Row> columns, boolean resumes) throws IOException {
    stored(columns);
    // The first batch looks again, but may be long in coming.
    if (takesChanges() && !resumes && !overwrites) {
      requireEmpty(columns);
    }
    return this;
  }

  private void requireEmpty(Dataset<Row> rows) {
    if (writer.existing(rows).filter(table -> !table.toDF().isEmpty()).isPresent()) {
      throw ChangelogTable.hasOtherRows(name());
    }
  }

  private String name() {
    return "'%s'".formatted(writer.folder().written());
  }

  /** Makes sure that the table has had this changelog from its start, and holds nothing else. */
  private void requireInStep(Dataset<Row> rows, DeltaBatch batch) {
    Optional<Long> written = writer.existing(rows).flatMap(batch::lastOfItsStream);
    if (written.isPresent()) {
      if (written.get() > batch.number()) {
        throw ChangelogTable.isOutOfStep(name(), written.get(), batch.number());
      }
    } else if (batch.number() > 0) {
      throw ChangelogTable.lacksTheStart(name());
    } else if (!overwrites) {
      requireEmpty(rows);
    }
  }

  /** Delta reads the rows twice for a merge, and not at all for a batch that it has already. */
  @Override
  public void write(Dataset<Row> rows, String streamId, long number) throws IOException {
    DeltaBatch batch = new DeltaBatch(streamId, number);
    if (takesChanges() && !hasWritten) {
      requireInStep(rows, batch);
    }
    // Even an empty one is committed, so that the table knows its stream.
    boolean startsChanges = takesChanges() && number == 0;
    rows.persist();
    try {
      boolean isEmpty = rows.count() == 0;
      if (mode == OutputMode.COMPLETE) {
        writer.write(
            key.map(ids -> ids.onePerKey(rows)).orElse(rows), SaveMode.Overwrite, Map.of());
      } else if (startsChanges && overwrites) {
        writer.startWith(rows, key.orElseThrow(), SaveMode.Overwrite, batch);
      } else if (startsChanges || !isEmpty || (!hasWritten && writer.existing(rows).isEmpty())) {
        Conflicts.retrying(() -> add(rows, batch));
      }
      hasWritten = true;
    } finally {
      rows.unpersist();
    }
  }

  private void add(Dataset<Row> rows, DeltaBatch batch) throws IOException {
    if (key.isEmpty()) {
      writer.write(rows, SaveMode.Append, batch.asOptions());
    } else if (mode == OutputMode.CHANGELOG) {
      writer.apply(rows, key.get(), !forgetsKeys, batch);
    } else {
      writer.upsert(rows, key.get());
    }
  }
}

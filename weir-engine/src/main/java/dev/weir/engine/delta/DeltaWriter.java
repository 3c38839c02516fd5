package dev.weir.engine.delta;

import static org.apache.spark.sql.functions.col;

import dev.weir.engine.core.ExistingColumns;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.SaveOptions;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Upserts;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import io.delta.tables.DeltaMergeBuilder;
import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** Writes rows into a Delta table. Each call makes one commit, so it is all or nothing. */
record DeltaWriter(
    Workspace workspace, DeltaFolder folder, Invocation invocation, List<Rendered> partitionBy) {
  Optional<DeltaTable> existing(Dataset<Row> rows) {
    return folder.find(workspace, rows.sparkSession());
  }

  private boolean isOn(Option<Boolean> option) {
    return invocation.options().find(option).orElse(false);
  }

  /** Returns the rows with the stored table's types, or refuses them. */
  Dataset<Row> fitted(Dataset<Row> rows, SaveMode mode) throws IOException {
    return fitted(rows, mode, existing(rows));
  }

  private Dataset<Row> fitted(Dataset<Row> rows, SaveMode mode, Optional<DeltaTable> table)
      throws IOException {
    Position place = folder.written().position();
    if (table.isEmpty() && folder.holdsOtherFiles(workspace)) {
      throw new ScriptException(
          place,
          "'%s' holds files that are no Delta table, and a table there would hide them"
              .formatted(folder.written()),
          "load them, and save them as delta into another folder");
    }
    if (table.isEmpty() || (mode == SaveMode.Overwrite && isOn(DeltaSink.NEW_COLUMNS))) {
      return rows;
    }
    StructType stored = table.get().toDF().schema();
    List<String> added = ExistingColumns.missing(rows.schema(), stored);
    if (!added.isEmpty() && !isOn(DeltaSink.MORE_COLUMNS)) {
      throw new ScriptException(
          place,
          "the Delta table '%s' has no column %s"
              .formatted(folder.written(), String.join(", ", added)),
          "mergeSchema=\"true\" adds columns, and an overwrite with overwriteSchema=\"true\" replaces them all");
    }
    return ExistingColumns.fit(rows, stored, place);
  }

  void write(Dataset<Row> rows, SaveMode mode, Map<String, String> more) throws IOException {
    Dataset<Row> fitted = fitted(rows, mode);
    Map<String, String> options = invocation.options().asText();
    StreamOptions.ALL.declared().forEach(option -> options.remove(option.name()));
    SaveOptions.writer(fitted, invocation.options(), partitionBy)
        .format("delta")
        .mode(mode)
        .options(options)
        .options(more)
        .save(folder.qualified(workspace).toString());
  }

  /** Columns that the rows lack keep their stored values. */
  void upsert(Dataset<Row> given, Upserts key) throws IOException {
    Optional<DeltaTable> table = existing(given);
    Dataset<Row> rows = withKeysAsStored(given, key, table);
    if (table.isEmpty()) {
      write(key.onePerKey(rows), SaveMode.ErrorIfExists, Map.of());
      return;
    }
    Dataset<Row> winners = key.onePerKey(fitted(rows, SaveMode.Append, table));
    Column isNewer =
        key.orderIn(winners)
            .map(order -> given(order).geq(stored(order)).or(stored(order).isNull()))
            .orElse(functions.lit(true));
    Map<String, Column> values = values(winners);
    merging(table.get(), winners, key)
        .whenMatched(isNewer)
        .update(values)
        .whenNotMatched()
        .insert(values)
        .execute();
  }

  /** Writes the rows that one batch of a changelog leaves. */
  void startWith(Dataset<Row> changelog, Upserts key, SaveMode mode, DeltaBatch batch)
      throws IOException {
    write(
        key.netChanges(withKeysAsStored(changelog, key, existing(changelog)))
            .where(col(Upserts.OP).notEqual(Upserts.DELETE))
            .drop(Upserts.OP),
        mode,
        batch.asOptions());
  }

  /**
   * Applies one batch of a changelog, unless the table has had it.
   *
   * @param insertsOnce whether a key that is inserted cannot be in the table yet
   */
  void apply(Dataset<Row> changelog, Upserts key, boolean insertsOnce, DeltaBatch batch)
      throws IOException {
    Optional<DeltaTable> table = existing(changelog);
    if (table.isEmpty()) {
      startWith(changelog, key, SaveMode.ErrorIfExists, batch);
      return;
    }
    Dataset<Row> changes = key.netChanges(withKeysAsStored(changelog, key, table));
    Map<String, Column> values = values(fitted(changes.drop(Upserts.OP), SaveMode.Append, table));
    Column deletes = given(Upserts.OP).equalTo(Upserts.DELETE);
    DeltaMergeBuilder merge =
        merging(table.get(), changes, key)
            .whenMatched(insertsOnce ? refusingSecondInsert(key.keysIn(changes), deletes) : deletes)
            .delete()
            .whenMatched()
            .update(values)
            .whenNotMatched(functions.not(deletes))
            .insert(values);
    batch.mergeOnce(changelog.sparkSession(), merge);
  }

  /** Delta may compute a clause's condition for rows that have no match too. */
  private static Column refusingSecondInsert(List<String> keys, Column condition) {
    Column repeats = given(Upserts.OP).equalTo(Upserts.INSERT).and(stored(keys.get(0)).isNotNull());
    Column message =
        functions.concat(
            Upserts.describe(keys, DeltaWriter::given), functions.lit(" " + Upserts.NOT_A_KEY));
    return functions.when(repeats, functions.raise_error(message)).otherwise(condition);
  }

  /** Delta stores an empty partition value as null, which would never match its key again. */
  private Dataset<Row> withKeysAsStored(
      Dataset<Row> rows, Upserts key, Optional<DeltaTable> existing) {
    List<String> partitions =
        existing
            .map(table ->
                Scala.list(table.deltaLog().unsafeVolatileSnapshot().metadata().partitionColumns()))
            .orElse(partitionBy.stream().map(Rendered::text).toList());
    Dataset<Row> stored = rows;
    for (String name : key.keysIn(rows)) {
      if (rows.schema().apply(name).dataType() instanceof StringType
          && partitions.stream().anyMatch(name::equalsIgnoreCase)) {
        stored =
            stored.withColumn(
                name, functions.when(Tables.column(name).notEqual(""), Tables.column(name)));
      }
    }
    return stored;
  }

  private DeltaMergeBuilder merging(DeltaTable table, Dataset<Row> rows, Upserts key) {
    Column sameKey =
        key.keysIn(rows).stream()
            .map(name -> given(name).equalTo(stored(name)))
            .reduce(Column::and)
            .orElseThrow();
    DeltaMergeBuilder merge = table.as("stored").merge(rows.as("given"), sameKey);
    return isOn(DeltaSink.MORE_COLUMNS) ? merge.withSchemaEvolution() : merge;
  }

  private static Map<String, Column> values(Dataset<Row> rows) {
    Map<String, Column> values = new LinkedHashMap<>();
    Stream.of(rows.columns()).forEach(name -> values.put(Tables.quoted(name), given(name)));
    return values;
  }

  private static Column given(String name) {
    return col("given." + Tables.quoted(name));
  }

  private static Column stored(String name) {
    return col("stored." + Tables.quoted(name));
  }
}

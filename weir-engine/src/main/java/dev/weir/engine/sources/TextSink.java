package dev.weir.engine.sources;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.StagedSave;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Destination;
import dev.weir.engine.files.Journal;
import dev.weir.engine.runtime.SharedHadoop;
import dev.weir.engine.runtime.text.FilePerRow;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.StructField;

/** {@code save ... as text}: one file for each row, all or nothing. */
public final class TextSink implements DataSink, FileFormat {
  private static final Option<Rendered> NAME =
      Option.text(
          "fileName",
          "The column that holds each file's name, which may start with folders; required.");
  private static final Option<Rendered> CONTENT =
      Option.text("contentColumn", "The column that holds each file's text or bytes; required.");

  @Override
  public String name() {
    return "text";
  }

  @Override
  public String description() {
    return "A folder with one file for each row.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
        NAME,
        CONTENT,
        FormatOptions.ENCODING,
        Option.count("fileNum", "Has no effect: each row is a file.", 1));
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    String path = invocation.locations().resolve(invocation.path());
    Rendered name = invocation.required(NAME);
    Rendered content = invocation.required(CONTENT);
    if (!saving.partitionBy().isEmpty()) {
      throw new ScriptException(
          saving.partitionBy().get(0).position(),
          "text has no partitions; put the folder into the file's name");
    }
    Charset charset =
        invocation.options().find(FormatOptions.ENCODING).orElse(StandardCharsets.UTF_8);
    return Step.of(
            workspace -> {
              write(
                  workspace,
                  files(Tables.whole(workspace, saving.table()), name, content, charset),
                  invocation,
                  saving.mode());
              return Optional.empty();
            })
        .rehearsedBy(workspace -> {
          Dataset<Row> files =
              files(Tables.whole(workspace, saving.table()), name, content, charset);
          workspace.rehearseSave(
              path, files.selectExpr("name as file", "string(content) as value"));
          return Optional.empty();
        })
        .needing(Access.Kind.WRITE_PATH, path);
  }

  private static Dataset<Row> files(
      Dataset<Row> table, Rendered name, Rendered content, Charset charset) {
    StructField held = Tables.field(table, content.text(), content.position());
    Column value = Tables.column(held.name());
    return table.select(
        Tables.column(Tables.field(table, name.text(), name.position()).name())
            .cast("string")
            .as("name"),
        (held.dataType() instanceof BinaryType
                ? value
                : functions.encode(value.cast("string"), charset.name()))
            .as("content"));
  }

  private static void write(
      Workspace workspace, Dataset<Row> files, Invocation invocation, SaveMode mode)
      throws IOException {
    Configuration hadoop = FileFormat.hadoop(workspace, invocation);
    Destination destination = invocation.locations().destination(invocation.path(), hadoop);
    try (StagedSave save = new StagedSave(workspace, destination, invocation.caller())) {
      if (!ExistingData.admits(mode, destination, invocation.path())) {
        return;
      }
      // Equal names meet in one task, which refuses them.
      files
          .repartition(functions.col("name"))
          .sortWithinPartitions("name")
          .foreachPartition(
              new FilePerRow(
                  save.files().folder().toString(),
                  SharedHadoop.of(workspace.spark().sparkContext(), hadoop)));
      Journal plan = save.files().plan(old -> mode == SaveMode.Overwrite);
      Optional<String> taken =
          mode == SaveMode.Overwrite ? Optional.empty() : destination.firstTaken(plan.added());
      if (taken.isPresent()) {
        throw new ScriptException(
            invocation.path().position(),
            "'%s' has the file '%s' already".formatted(invocation.path(), taken.get()),
            "an append never replaces a file");
      }
      save.commit(plan);
    }
  }
}

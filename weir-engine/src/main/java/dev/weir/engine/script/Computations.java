package dev.weir.engine.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.catalyst.sql.Literals;
import dev.weir.engine.catalyst.sql.ParsedSql;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Backend;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;

/** Computes the variables whose values come from a query, a command or the environment. */
final class Computations {
  private static final int MOST_OUTPUT_BYTES = 64 << 20;

  private Computations() {}

  /** Returns the first column of the first row as text; nothing for a null, or for no row. */
  static String firstValue(Workspace workspace, Rendered query) {
    List<Row> first =
        numbered(run(workspace, query, "a variable of type \"sql\" needs a query"))
            .select(functions.col("c0").cast("string"))
            .takeAsList(1);
    return first.isEmpty() || first.get(0).isNullAt(0) ? "" : first.get(0).getString(0);
  }

  /** Returns the row of a condition's query; nulls if it has none. */
  static List<Backend.Cell> onlyRow(Workspace workspace, Rendered query) {
    Dataset<Row> result = run(workspace, query, "a condition can only run queries");
    StructField[] fields = result.schema().fields();
    Dataset<Row> values = numbered(result);
    Column[] valuesAndTexts =
        Stream.of(values.columns())
            .map(functions::col)
            .flatMap(column -> Stream.of(column, column.cast("string")))
            .toArray(Column[]::new);
    List<Row> rows = values.select(valuesAndTexts).takeAsList(2);
    if (rows.size() > 1) {
      throw new ScriptException(
          query.position(), "this query gives several rows, and a variable holds one value");
    }
    Row row = rows.isEmpty() ? RowFactory.create(new Object[valuesAndTexts.length]) : rows.get(0);
    return IntStream.range(0, fields.length)
        .mapToObj(index ->
            new Backend.Cell(
                fields[index].name(),
                Objects.toString(row.get(2 * index + 1), ""),
                Literals.of(row.get(2 * index), fields[index].dataType())))
        .toList();
  }

  private static Dataset<Row> run(Workspace workspace, Rendered query, String ifNoQuery) {
    ParsedSql parsed = workspace.parse(query);
    if (!parsed.isQuery() && !parsed.onlyDescribes()) {
      throw new ScriptException(query.position(), ifNoQuery);
    }
    return parsed.run();
  }

  private static Dataset<Row> numbered(Dataset<Row> table) {
    return table.toDF(
        IntStream.range(0, table.columns().length)
            .mapToObj(index -> "c" + index)
            .toArray(String[]::new));
  }

  static String environmentVariable(Rendered name) {
    String value = System.getenv(name.text());
    if (value == null) {
      throw new ScriptException(
          name.position(), "the environment variable '" + name + "' is not set");
    }
    return value;
  }

  /** Runs a command without a shell, so that no value filled into it can start another. */
  static String commandOutput(Rendered command, Cancellation cancellation) {
    try {
      Process process = new ProcessBuilder(command.text().strip().split("\\s+")).start();
      try {
        cancellation.whenCancelled(process::destroyForcibly);
        process.getOutputStream().close();
        // Read side by side, or a command that fills one pipe would wait for ever.
        FutureTask<byte[]> errors =
            new FutureTask<>(() -> process.getErrorStream().readNBytes(MOST_OUTPUT_BYTES));
        new Thread(errors, "weir-shell-errors").start();
        byte[] output = process.getInputStream().readNBytes(MOST_OUTPUT_BYTES);
        if (output.length == MOST_OUTPUT_BYTES) {
          throw new ScriptException(
              command.position(),
              "the command prints more than the limit of " + (MOST_OUTPUT_BYTES >> 20) + " MB");
        }
        int status = process.waitFor();
        if (status != 0 && !cancellation.isCancelled()) {
          String said = StringUtils.abbreviate(new String(errors.get(), UTF_8).strip(), 1000);
          throw new ScriptException(
              command.position(), "the command failed with exit status " + status, said);
        }
        if (cancellation.isCancelled()) {
          throw new CancellationException();
        }
        return new String(output, UTF_8).strip();
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException | ExecutionException failure) {
      throw new ScriptException(command.position(), String.valueOf(failure.getMessage()));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new ScriptException(command.position(), "the command was interrupted");
    }
  }
}

package dev.weir.engine.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.catalyst.ParsedSql;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Computes the variables whose values come from a query, a command or the environment. */
final class Computations {
  private static final int MOST_OUTPUT_BYTES = 64 << 20;

  private Computations() {}

  /** Returns the first column of the first row as text; nothing for a null, or for no row. */
  static String firstValue(Workspace workspace, Rendered query) {
    ParsedSql parsed = workspace.parse(query);
    if (!parsed.isQuery() && !parsed.onlyDescribes()) {
      throw new ScriptException(query.position(), "a variable of type \"sql\" needs a query");
    }
    Dataset<Row> result = parsed.run();
    String[] numbered =
        IntStream.range(0, result.columns().length)
            .mapToObj(index -> "c" + index)
            .toArray(String[]::new);
    List<Row> first =
        result.toDF(numbered).select(functions.col("c0").cast("string")).takeAsList(1);
    return first.isEmpty() || first.get(0).isNullAt(0) ? "" : first.get(0).getString(0);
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
  static String commandOutput(Rendered command) {
    try {
      Process process = new ProcessBuilder(command.text().strip().split("\\s+")).start();
      try {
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
        if (status != 0) {
          String said = StringUtils.abbreviate(new String(errors.get(), UTF_8).strip(), 1000);
          throw new ScriptException(
              command.position(), "the command failed with exit status " + status, said);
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

package dev.weir.engine.models.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.weir.engine.core.Workspace;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The result of a {@code train}: names and values, a block of them for each fit. */
public final class Report {
  public static final List<String> COLUMNS = List.of("name", "value");

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd HH:mm:ss:SSS", Locale.ROOT);

  private final Workspace workspace;
  private final List<List<String>> rows = new ArrayList<>();

  public Report(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Returns a table that has a row for each field of an object. */
  public static Optional<Dataset<Row>> ofFields(Workspace workspace, JsonNode object) {
    Report report = new Report(workspace);
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      JsonNode value = field.getValue();
      report.rows.add(
          List.of(field.getKey(), value.isValueNode() ? value.asText() : value.toString()));
    }
    return report.table();
  }

  /** Adds a fit of the training in this folder, under the name that {@code algIndex} takes. */
  public Report add(Fit fit, String relative, String index) {
    DateTimeFormatter time = TIME.withZone(workspace.sql().timeZone());
    rows.addAll(
        List.of(
            List.of("-".repeat(15), "-".repeat(18)),
            List.of("modelPath", relative + "/" + Fit.modelFolder(fit.index())),
            List.of("algIndex", index),
            List.of("alg", fit.estimator()),
            List.of("metrics", Joiner.on("\n").withKeyValueSeparator(":  ").join(fit.metrics())),
            List.of("status", fit.status()),
            List.of("message", fit.failure().orElse("")),
            List.of("startTime", time.format(fit.start())),
            List.of("endTime", time.format(fit.end())),
            List.of(
                "trainParams",
                "Map(%s)"
                    .formatted(
                        Joiner.on(", ").withKeyValueSeparator(" -> ").join(fit.parameters())))));
    return this;
  }

  public Optional<Dataset<Row>> table() {
    return Optional.of(workspace.textTable(COLUMNS, rows));
  }
}

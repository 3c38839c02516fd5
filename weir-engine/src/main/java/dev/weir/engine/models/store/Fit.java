package dev.weir.engine.models.store;

import dev.weir.engine.core.Workspace;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/**
 * The outcome of fitting one group of parameters: a row of a training's {@code meta/0}.
 *
 * @param estimator the class that fitted it
 * @param failure why there is no model, if there is none
 */
public record Fit(
    int index,
    String estimator,
    Map<String, Double> metrics,
    Optional<String> failure,
    Instant start,
    Instant end,
    Map<String, String> parameters) {
  static final String FOLDER = "meta/0";

  private static final String COLUMNS =
      """
      modelPath string, algIndex int, alg string, metrics array<struct<name: string, value: double>>,
      status string, message string, startTime bigint, endTime bigint, trainParams map<string, string>
      """;

  public static StructType columns() {
    return StructType.fromDDL(COLUMNS);
  }

  /** Returns the folder of a group's model within its training. */
  public static String modelFolder(int index) {
    return "model/" + index;
  }

  public static void write(Workspace workspace, Draft.Part part, List<Fit> fits)
      throws IOException {
    String relative = part.relative();
    workspace
        .spark()
        .createDataFrame(fits.stream().map(fit -> fit.row(relative)).toList(), columns())
        .coalesce(1)
        .write()
        .parquet(new Path(part.folder(), FOLDER).toString());
  }

  /** Returns a training's fits, by index. */
  public static List<Fit> read(Workspace workspace, Training training) {
    List<Fit> fits =
        training.read((files, folder) ->
            workspace
                .spark()
                .read()
                .schema(columns())
                .parquet(Training.forSpark(new Path(folder, FOLDER)))
                .collectAsList()
                .stream()
                .map(Fit::of)
                .toList());
    return fits.stream().sorted(Comparator.comparingInt(Fit::index)).toList();
  }

  private static Fit of(Row row) {
    Map<String, Double> metrics = new LinkedHashMap<>();
    row.<Row>getList(row.fieldIndex("metrics"))
        .forEach(metric -> metrics.put(metric.getString(0), metric.getDouble(1)));
    return new Fit(
        row.<Integer>getAs("algIndex"),
        row.getAs("alg"),
        metrics,
        "success".equals(row.getAs("status"))
            ? Optional.empty()
            : Optional.of(Objects.toString(row.getAs("message"), "")),
        Instant.ofEpochMilli(row.<Long>getAs("startTime")),
        Instant.ofEpochMilli(row.<Long>getAs("endTime")),
        new TreeMap<>(row.<String, String>getJavaMap(row.fieldIndex("trainParams"))));
  }

  public String status() {
    return failure.isPresent() ? "fail" : "success";
  }

  /** Returns the row of {@link #columns}, for a training in this folder. */
  public Row row(String relative) {
    return RowFactory.create(
        relative + "/" + modelFolder(index),
        index,
        estimator,
        metrics.entrySet().stream()
            .map(metric -> RowFactory.create(metric.getKey(), metric.getValue()))
            .toArray(),
        status(),
        failure.orElse(""),
        start.toEpochMilli(),
        end.toEpochMilli(),
        parameters);
  }
}

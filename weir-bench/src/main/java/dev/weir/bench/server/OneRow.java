package dev.weir.bench.server;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Doubles;
import dev.weir.bench.Jvm;
import dev.weir.bench.SparkContender;
import dev.weir.bench.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * One prediction of a forest: over HTTP, and as a query of one row inside plain Spark's own
 * process.
 */
final class OneRow {
  private static final int FEATURES = 10;
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final int TIMED = 300;

  private static final String TRAINING =
      """
      select vec_dense(transform(sequence(1, %d), n -> pmod(hash(id, n), 1000) / 1000d)) as features from range(20000) as inputs;
      select features, double(vec_array(features)[0] * vec_array(features)[1] + vec_array(features)[2] > 0.8) as label from inputs as examples;
      train examples as RandomForest.`forest` where fitParam.0.numTrees="100" and fitParam.0.maxDepth="8";
      register RandomForest.`forest` as forest;
      """
          .formatted(FEATURES);

  private interface Predictor {
    int labelOf(double[] features) throws IOException;
  }

  private OneRow() {}

  static void compare(RunningServer server, Path folder) throws Exception {
    server.post("run/script", "sql", TRAINING);
    Timing served =
        micros(
            "/model/predict",
            row ->
                label(
                    server.post(
                        "model/predict",
                        "pipeline",
                        "forest,vec_argmax",
                        "data",
                        "[" + Arrays.toString(row) + "]")));
    List<Timing> others = new ArrayList<>();
    others.add(
        micros(
            "/run/script",
            row ->
                label(
                    server.post(
                        "run/script",
                        "sql",
                        "select vec_argmax(forest(vec_dense(array(%s)))) as feature;"
                            .formatted(Doubles.join(",", row))))));
    Jvm.run(List.of(), OneRow.class, folder.resolve("forest/_model_0/model/0").toString())
        .forEach(line -> others.add(Timing.parse(line)));
    System.out.printf("/model/predict, one row: %,d microseconds%n", served.millis());
    for (Timing other : others) {
      other.requireAnswerOf(served);
      System.out.printf(
          Locale.ROOT,
          "%s: %,d microseconds; ratio %.1f%n",
          other.workload(),
          other.millis(),
          (double) other.millis() / served.millis());
    }
  }

  private static int label(String reply) {
    return Integer.parseInt(StringUtils.substringBetween(reply, ":", "}"));
  }

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark = SparkContender.start()) {
      RandomForestClassificationModel model = RandomForestClassificationModel.load(arguments[0]);
      model.setRawPredictionCol("");
      model.setProbabilityCol("");
      StructType schema = new StructType().add("features", SQLDataTypes.VectorType());
      micros(
              "MLlib's transform on a table of one row",
              row ->
                  (int)
                      model
                          .transform(
                              spark.createDataFrame(
                                  List.of(RowFactory.create(Vectors.dense(row))), schema))
                          .select("prediction")
                          .collectAsList()
                          .get(0)
                          .getDouble(0))
          .print();
    }
  }

  /**
   * Returns the median in microseconds. The answer tells which of the timed rows were labelled 1.
   */
  private static Timing micros(String name, Predictor predictor) throws IOException {
    Random warming = new Random(1);
    for (Stopwatch clock = Stopwatch.createStarted(); clock.elapsed().compareTo(WARM_UP) < 0; ) {
      predictor.labelOf(warming.doubles(FEATURES).toArray());
    }
    Random timed = new Random(2);
    long[] micros = new long[TIMED];
    long answer = 0;
    for (int row = 0; row < TIMED; row++) {
      double[] features = timed.doubles(FEATURES).toArray();
      long start = System.nanoTime();
      answer += (row + 1L) * predictor.labelOf(features);
      micros[row] = (System.nanoTime() - start) / 1000;
    }
    Arrays.sort(micros);
    return new Timing(name, micros[TIMED / 2], Long.toString(answer));
  }
}

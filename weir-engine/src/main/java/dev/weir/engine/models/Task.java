package dev.weir.engine.models;

import com.google.common.collect.ImmutableList;
import dev.weir.engine.models.store.Fit;
import dev.weir.lang.options.Option;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a kind of model predicts, and the metrics that judge it. */
enum Task {
  CLASSIFICATION("f1", "weightedPrecision", "weightedRecall", "accuracy", "auc"),
  REGRESSION("rmse", "mse", "r2", "mae"),
  CLUSTERING("silhouette");

  private static final Set<String> ERRORS = Set.of("rmse", "mse", "mae");

  private final ImmutableList<String> metrics;

  Task(String... metrics) {
    this.metrics = ImmutableList.copyOf(metrics);
  }

  /** Declares an option that names a metric of one of these tasks. */
  static Option<String> metricOption(String name, String description, Task... tasks) {
    Map<String, String> names = new HashMap<>();
    Stream.of(tasks).forEach(task -> task.metrics.forEach(metric -> names.put(metric, metric)));
    if (names.containsKey("auc")) {
      names.put("areaUnderROC", "auc");
    }
    return Option.choice(name, description, names);
  }

  /** Returns the metrics, the usual one first. */
  List<String> metrics() {
    return metrics;
  }

  /** Puts the better fit first. One that has no value comes last. */
  static Comparator<Fit> bestFirst(String metric) {
    return Comparator.comparingDouble(fit -> {
      double value = fit.metrics().getOrDefault(metric, Double.NaN);
      return ERRORS.contains(metric) ? value : 0 - value;
    });
  }
}

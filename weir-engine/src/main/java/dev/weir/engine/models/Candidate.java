package dev.weir.engine.models;

import com.google.common.collect.Maps;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.ParameterGroups;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.ml.Estimator;

/** One model to fit: an algorithm, and those of a group's parameters that it has. */
record Candidate(Algorithm algorithm, int index, ParameterGroups.Group group, Position place) {
  /** Returns every group for every algorithm, with the values checked. */
  static List<Candidate> all(List<Algorithm> algorithms, Invocation invocation) {
    Map<Integer, ParameterGroups.Group> groups =
        ParameterGroups.read(invocation.options(), Parameters.options(algorithms));
    List<Candidate> all = new ArrayList<>();
    for (Algorithm algorithm : algorithms) {
      Estimator<?> owner = algorithm.estimator();
      groups.forEach((index, group) -> {
        Map<String, Rendered> own =
            Maps.filterKeys(
                group.values(),
                name -> owner.hasParam(name) || name.equals(Parameters.FEATURE_COLUMNS.name()));
        all.add(
            new Candidate(
                algorithm,
                index,
                new ParameterGroups.Group(own),
                invocation.caller().statement().position()));
      });
    }
    all.forEach(Candidate::check);
    return all;
  }

  private void check() {
    Estimator<?> estimator = estimator();
    List<String> features = featureColumns().orElse(List.of());
    if (!features.isEmpty() && group.values().containsKey("featuresCol")) {
      throw new ScriptException(
          placeOf("featuresCol"), "give featureCols, for raw columns, or featuresCol, not both");
    }
    Parameters.column(estimator, "labelCol")
        .filter(label -> features.stream().anyMatch(label::equalsIgnoreCase))
        .ifPresent(label -> {
          throw new ScriptException(
              placeOf(Parameters.FEATURE_COLUMNS.name()),
              "'%s' is the label, so it cannot be a feature too".formatted(label));
        });
  }

  /** Returns a new estimator with the parameters set. */
  Estimator<?> estimator() {
    Estimator<?> estimator = algorithm.estimator();
    group
        .values()
        .forEach((name, value) ->
            Parameters.find(estimator, name)
                .ifPresent(param -> Parameters.set(estimator, param, value)));
    return estimator;
  }

  Optional<List<String>> featureColumns() {
    return group.find(Parameters.FEATURE_COLUMNS);
  }

  Position placeOf(String parameter) {
    return group.placeOf(parameter, place);
  }

  Map<String, String> asWritten() {
    return new TreeMap<>(Maps.transformValues(group.values(), Rendered::text));
  }
}

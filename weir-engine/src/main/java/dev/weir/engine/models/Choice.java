package dev.weir.engine.models;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.models.store.Training;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The one of a training's models that a statement means. */
record Choice(Training training, Fit fit) {
  static final Option<Rendered> INDEX =
      Option.text("algIndex", "The group whose model to use; for AutoML, as in RandomForest.0.");

  /** What AutoML notes, so that its best model is also the one that is used. */
  static final String SORTED_BY = "sortedBy";

  static Option<String> metricOption(Task... tasks) {
    return Task.metricOption(
        "autoSelectByMetric",
        "The metric that picks the best model; the usual one by default.",
        tasks);
  }

  /** Returns the name that {@code algIndex} takes. */
  String index() {
    return training.member().map(name -> name + ".").orElse("") + fit.index();
  }

  static Choice among(Workspace workspace, List<Training> parts, Invocation invocation) {
    List<Choice> all =
        parts.stream()
            .flatMap(part -> Fit.read(workspace, part).stream().map(fit -> new Choice(part, fit)))
            .toList();
    Optional<Rendered> index = invocation.options().find(INDEX);
    return index.isPresent() ? numbered(all, index.get()) : best(all, invocation);
  }

  private static Choice numbered(List<Choice> all, Rendered index) {
    Choice chosen =
        all.stream()
            .filter(choice -> choice.index().equalsIgnoreCase(index.text().strip()))
            .findFirst()
            .orElseThrow(() ->
                new ScriptException(
                    index.position(),
                    "no model has the algIndex '%s'; the choices are %s"
                        .formatted(index, indexesOf(all))));
    if (chosen.fit.failure().isPresent()) {
      throw new ScriptException(
          index.position(),
          "the training of model %s failed: %s"
              .formatted(chosen.index(), chosen.fit.failure().get()));
    }
    return chosen;
  }

  private static Choice best(List<Choice> all, Invocation invocation) {
    Rendered path = invocation.path();
    List<Choice> fitted = all.stream().filter(choice -> choice.fit.failure().isEmpty()).toList();
    if (fitted.isEmpty()) {
      throw new ScriptException(
          path.position(), "the training at '%s' holds no model that succeeded".formatted(path));
    }
    Choice first = fitted.get(0);
    Set<String> recorded = first.fit.metrics().keySet();
    if (recorded.isEmpty()) {
      if (fitted.size() == 1) {
        return first;
      }
      throw new ScriptException(
          path.position(),
          "'%s' holds %d models, and no metrics to choose by; train them with evaluateTable, or pick one of %s with algIndex"
              .formatted(path, fitted.size(), indexesOf(fitted)));
    }
    String metric =
        invocation
            .options()
            .find(metricOption(Task.values()))
            .or(() -> first.training.fact(SORTED_BY))
            .orElse(recorded.iterator().next());
    if (!recorded.contains(metric)) {
      throw new ScriptException(
          path.position(),
          "the models at '%s' have no metric '%s', only %s"
              .formatted(path, metric, String.join(", ", recorded)));
    }
    // Of equals, min keeps the first, which has the lowest index.
    return fitted.stream()
        .min(Comparator.comparing(Choice::fit, Task.bestFirst(metric)))
        .orElseThrow();
  }

  private static String indexesOf(List<Choice> choices) {
    return choices.stream().map(Choice::index).collect(joining(", "));
  }
}

package dev.weir.engine.models;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.models.store.Draft;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** {@code train ... as AutoML}: several algorithms with the same options, the best first. */
public final class AutoMl extends Trainer {
  private static final List<Algorithm> USUAL =
      List.of(
          Algorithm.GBT_CLASSIFIER,
          Algorithm.LOGISTIC_REGRESSION,
          Algorithm.NAIVE_BAYES,
          Algorithm.RANDOM_FOREST);
  private static final Option<Rendered> ALGORITHMS =
      Option.text("algos", "The algorithms, with commas between them; all classifiers by default.");
  private static final Option<String> SORTED_BY =
      Task.metricOption(
          Choice.SORTED_BY,
          "The metric that ranks the models; the usual one by default.",
          Task.values());

  @Override
  public String name() {
    return ModelFolder.AUTO_ML;
  }

  @Override
  public String description() {
    return "Trains several algorithms, and uses the best model of all.";
  }

  @Override
  public OptionSet options() {
    return super.options().and(ALGORITHMS, SORTED_BY);
  }

  @Override
  List<Algorithm> offered() {
    return List.of(Algorithm.values());
  }

  @Override
  List<Algorithm> chosen(Invocation invocation) {
    invocation.required(EVALUATE_ON);
    Options options = invocation.options();
    List<Algorithm> chosen = options.find(ALGORITHMS).map(AutoMl::parse).orElse(USUAL);
    // The statement was bound to the metrics and parameters of all algorithms, not just of these.

    options.find(Task.metricOption(SORTED_BY.name(), "", chosen.get(0).task()));
    Set<String> taken = Parameters.options(chosen).stream().map(Option::name).collect(toSet());
    for (String unused : Sets.difference(parameters(), taken)) {
      options
          .find(Option.text(unused, ""))
          .ifPresent(value -> {
            throw new ScriptException(
                value.position(), "none of the algorithms has the parameter '" + unused + "'");
          });
    }
    return chosen;
  }

  private static List<Algorithm> parse(Rendered names) {
    Option<Algorithm> one =
        Option.choice(
            "algorithm",
            "",
            Stream.of(Algorithm.values()).collect(toMap(Algorithm::title, algorithm -> algorithm)));
    Set<Algorithm> chosen = new LinkedHashSet<>();
    int start = 0;
    for (String name : Splitter.on(',').split(names.text())) {
      chosen.add(one.parser().apply(names.part(start, start + name.length())));
      start += name.length() + 1;
    }
    if (chosen.stream().map(Algorithm::task).distinct().count() > 1) {
      throw new ScriptException(
          names.position(),
          "these algorithms predict different things, and no metric compares them");
    }
    return List.copyOf(chosen);
  }

  @Override
  Draft.Part partOf(Draft draft, Algorithm algorithm, Invocation invocation) {
    Draft.Part part = draft.member(algorithm.title());
    invocation.options().find(SORTED_BY).ifPresent(metric -> part.note(Choice.SORTED_BY, metric));
    return part;
  }

  @Override
  List<Fitting.Outcome> ordered(List<Fitting.Outcome> outcomes, Invocation invocation) {
    String metric =
        invocation
            .options()
            .find(SORTED_BY)
            .orElse(outcomes.get(0).algorithm().task().metrics().get(0));
    if (outcomes.stream().noneMatch(outcome -> outcome.fit().metrics().containsKey(metric))) {
      throw new ScriptException(
          invocation.caller().statement().position(),
          "the metric '%s' needs a label with two classes".formatted(metric));
    }
    // Equals stand in the order in which a saved training is read.
    return outcomes.stream()
        .sorted(
            Comparator.comparing(Fitting.Outcome::fit, Task.bestFirst(metric))
                .thenComparing(outcome -> outcome.algorithm().title()))
        .toList();
  }

  @Override
  String indexOf(Fitting.Outcome outcome) {
    return outcome.algorithm().title() + "." + outcome.fit().index();
  }
}

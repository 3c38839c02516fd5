package dev.weir.engine.models;

import static java.util.stream.Collectors.toSet;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.ParameterGroups;
import dev.weir.engine.core.Predictor;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.models.store.Draft;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.engine.models.store.Report;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** {@code train}, for MLlib's estimators: fits each candidate, and saves them as one version. */
public abstract class Trainer implements Transform {
  static final Option<Rendered> EVALUATE_ON =
      Option.text("evaluateTable", "The table on which each model's metrics are measured.");

  /** Returns the algorithms whose parameters the statement may have. */
  abstract List<Algorithm> offered();

  /** Checks the statement's own options, and returns the algorithms that it trains. */
  abstract List<Algorithm> chosen(Invocation invocation);

  abstract Draft.Part partOf(Draft draft, Algorithm algorithm, Invocation invocation);

  /** Puts the outcomes in the order of the report. */
  abstract List<Fitting.Outcome> ordered(List<Fitting.Outcome> outcomes, Invocation invocation);

  abstract String indexOf(Fitting.Outcome outcome);

  @Override
  public OptionSet options() {
    return OptionSet.of(EVALUATE_ON, ModelFolder.KEEP_VERSION)
        .and(Parameters.options(offered()).toArray(Option<?>[]::new))
        .handingOn(List::of, ParameterGroups.PREFIX);
  }

  @Override
  public final Set<String> parameters() {
    return Parameters.options(offered()).stream().map(Option::name).collect(toSet());
  }

  @Override
  public final Optional<Predictor> predictor() {
    return Optional.of(new SavedModel(this, offered().stream().map(Algorithm::task).toList()));
  }

  @Override
  public final Step run(Invocation invocation, Rendered table) {
    List<Candidate> candidates = Candidate.all(chosen(invocation), invocation);
    Function<Workspace, Fitting> prepare =
        workspace ->
            new Fitting(
                workspace,
                invocation.caller(),
                table,
                invocation.options().find(EVALUATE_ON),
                candidates);
    return ModelFolder.writing(
        invocation,
        workspace -> {
          try (Fitting fitting = prepare.apply(workspace);
              Draft draft =
                  new ModelFolder(workspace, invocation)
                      .draft(invocation.options().find(ModelFolder.KEEP_VERSION).orElse(true))) {
            List<Fitting.Outcome> outcomes = fitting.fit(candidates);
            reportFailures(outcomes, invocation);
            return save(workspace, draft, outcomes, invocation).table();
          }
        },
        workspace -> {
          prepare.apply(workspace).close();
          return new Report(workspace).table();
        });
  }

  private void reportFailures(List<Fitting.Outcome> outcomes, Invocation invocation) {
    List<String> failures =
        outcomes.stream()
            .flatMap(outcome ->
                outcome.fit().failure().stream()
                    .map(cause -> "model %s failed: %s".formatted(indexOf(outcome), cause)))
            .toList();
    if (failures.size() == outcomes.size()) {
      throw new ScriptException(
          invocation.caller().statement().position(),
          String.join("; ", failures),
          "nothing at '%s' was changed".formatted(invocation.path()));
    }
    failures.forEach(invocation.caller()::notice);
  }

  private Report save(
      Workspace workspace, Draft draft, List<Fitting.Outcome> outcomes, Invocation invocation)
      throws IOException {
    Map<Draft.Part, List<Fit>> fits = new LinkedHashMap<>();
    for (Fitting.Outcome outcome : outcomes) {
      Draft.Part part = partOf(draft, outcome.algorithm(), invocation);
      fits.computeIfAbsent(part, first -> new ArrayList<>()).add(outcome.fit());
      if (outcome.model().isPresent()) {
        outcome.model().get().save(part, outcome.fit().index());
      }
    }
    for (Map.Entry<Draft.Part, List<Fit>> part : fits.entrySet()) {
      Fit.write(workspace, part.getKey(), part.getValue());
    }
    Report report = new Report(workspace);
    for (Fitting.Outcome outcome : ordered(outcomes, invocation)) {
      report.add(
          outcome.fit(),
          partOf(draft, outcome.algorithm(), invocation).relative(),
          indexOf(outcome));
    }
    draft.publish();
    return report;
  }
}

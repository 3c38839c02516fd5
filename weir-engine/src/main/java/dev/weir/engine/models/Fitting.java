package dev.weir.engine.models;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.runtime.models.FeatureColumn;
import dev.weir.lang.text.Rendered;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.tree.DecisionTreeParams;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.storage.StorageLevel;

/** Fits one statement's candidates in turn. Their table is read once, and kept until the end. */
final class Fitting implements AutoCloseable {
  private final Workspace workspace;
  private final Caller caller;
  private final Rendered tableName;
  private final Optional<Rendered> judgedOn;
  private final Dataset<Row> table;
  private final Map<Object, Lesson> lessons = new HashMap<>();
  private final Set<String> noticed = new HashSet<>();

  /** A fit, with its model unless it failed. */
  record Outcome(Algorithm algorithm, Fit fit, Optional<TrainedModel> model) {}

  /** Finds every table and column, and reads no row. */
  Fitting(
      Workspace workspace,
      Caller caller,
      Rendered tableName,
      Optional<Rendered> judgedOn,
      List<Candidate> candidates) {
    this.workspace = workspace;
    this.caller = caller;
    this.tableName = tableName;
    this.judgedOn = judgedOn;
    Dataset<Row> whole = Tables.whole(workspace, tableName);
    Set<String> read = new LinkedHashSet<>();
    for (Candidate candidate : candidates) {
      Examples examples = new Examples(whole, tableName, candidate);
      examples.columnsRead().forEach(read::add);
      examples.furtherColumns().values().forEach(field -> read.add(field.name()));
      judgedOn.ifPresent(name -> new Examples(Tables.whole(workspace, name), name, candidate));
    }
    this.table = whole.select(read.stream().map(Tables::column).toArray(Column[]::new));
  }

  /** Bad data fails them all, before the first begins; an estimator's own failure only its fit. */
  List<Outcome> fit(List<Candidate> candidates) {
    table.persist(StorageLevel.MEMORY_AND_DISK());
    try (TrainingProgress progress = new TrainingProgress(workspace.spark(), caller)) {
      progress.begin("reading " + tableName);
      List<Supplier<Outcome>> fits = candidates.stream().map(this::prepare).toList();
      List<Outcome> outcomes = new ArrayList<>();
      for (Candidate candidate : candidates) {
        progress.begin(
            "training %s, model %d of %d"
                .formatted(candidate.algorithm().title(), outcomes.size() + 1, candidates.size()));
        outcomes.add(fits.get(outcomes.size()).get());
      }
      return outcomes;
    }
  }

  private void notice(String message) {
    if (noticed.add(message)) {
      caller.notice(message);
    }
  }

  private Supplier<Outcome> prepare(Candidate candidate) {
    Examples examples = new Examples(table, tableName, candidate);
    Optional<Examples> judge =
        judgedOn.map(name ->
            name.text().equalsIgnoreCase(tableName.text())
                ? examples
                : new Examples(workspace.table(name), name, candidate));
    Lesson lesson =
        lessons.computeIfAbsent(
            examples.identity(),
            first -> {
              Lesson learned = Lesson.from(examples, candidate, this::notice);
              judge
                  .filter(other -> other != examples)
                  .ifPresent(other -> Evaluation.check(other, examples, learned, this::notice));
              return learned;
            });
    Encoding encoding = lesson.encodingFor(examples, candidate, this::notice);
    return () -> {
      Instant start = Instant.now();
      Estimator<?> estimator = candidate.estimator();
      Optional<TrainedModel> model = Optional.empty();
      Optional<String> failure = Optional.empty();
      try {
        model = Optional.of(fit(candidate, estimator, examples, encoding, lesson));
      } catch (Exception thrown) { // Spark throws checked exceptions without declaring them.
        if (SparkFailure.isCancellation(thrown)) {
          throw thrown;
        }
        failure =
            Optional.of(
                StringUtils.removeStart(
                    SparkFailure.of(thrown).sentence(), "requirement failed: "));
      }
      Map<String, Double> metrics =
          model
              .flatMap(
                  fitted -> judge.map(other -> Evaluation.of(fitted, other, lesson.isBinary())))
              .orElse(Map.of());
      Fit fit =
          new Fit(
              candidate.index(),
              estimator.getClass().getName(),
              metrics,
              failure,
              start,
              Instant.now(),
              candidate.asWritten());
      return new Outcome(candidate.algorithm(), fit, model);
    };
  }

  private TrainedModel fit(
      Candidate candidate,
      Estimator<?> estimator,
      Examples examples,
      Encoding encoding,
      Lesson lesson) {
    if (candidate.algorithm() == Algorithm.GBT_CLASSIFIER && !lesson.isBinary()) {
      throw new IllegalArgumentException(
          "GBTClassifier tells two classes apart, and the label has "
              + lesson.labelsFound().size());
    }
    int arity = encoding.columns().stream().mapToInt(FeatureColumn::arity).max().orElse(0);
    if (estimator instanceof DecisionTreeParams trees && !trees.isSet(trees.maxBins())) {
      estimator.set("maxBins", Math.max(trees.getMaxBins(), arity));
    }
    // MLlib reads a dot in a column's name as a path, so it gets names of Weir's choosing.
    Map<String, Column> columns = new LinkedHashMap<>();
    StructField first = examples.featureFields().get(0);
    columns.put(
        "featuresCol",
        examples
            .vector(encoding)
            .as(
                "featuresCol",
                encoding.columns().isEmpty() ? first.metadata() : encoding.attributes()));
    if (examples.label().isPresent()) {
      Labels labels = encoding.labels();
      Metadata classes =
          labels == null
              ? Metadata.empty()
              : NominalAttribute.defaultAttr().withNumValues(labels.values().size()).toMetadata();
      columns.put("labelCol", examples.target(encoding).as("labelCol", classes));
    }
    examples
        .furtherColumns()
        .forEach((parameter, field) ->
            columns.put(parameter, Tables.column(field.name()).as(parameter)));
    Map<String, String> names = Parameters.current(estimator);
    columns.keySet().forEach(parameter -> estimator.set(parameter, parameter));
    Model<?> model = estimator.fit(table.select(columns.values().toArray(Column[]::new)));
    columns
        .keySet()
        .forEach(parameter -> model.set(parameter, requireNonNull(names.get(parameter))));
    return new TrainedModel(workspace.spark(), candidate.algorithm(), model, encoding);
  }

  @Override
  public void close() {
    table.unpersist(false);
  }
}

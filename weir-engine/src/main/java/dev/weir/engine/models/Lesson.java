package dev.weir.engine.models;

import dev.weir.engine.runtime.models.FeatureColumn;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/** What is learned from a table before any fit, and shared by the candidates that read it alike. */
record Lesson(List<FeatureColumn> columns, List<String> labelsFound, int vectorSize) {
  static Lesson from(Examples examples, Candidate candidate, Consumer<String> notices) {
    int size = examples.check();
    Position features = candidate.placeOf(Parameters.FEATURE_COLUMNS.name());
    return new Lesson(
        candidate
            .featureColumns()
            .map(new FeatureLearning(examples.table(), features, notices)::learn)
            .orElse(List.of()),
        candidate.algorithm().task() == Task.CLASSIFICATION
            ? Labels.found(
                examples.table(), examples.label().orElseThrow(), candidate.placeOf("labelCol"))
            : List.of(),
        size);
  }

  Encoding encodingFor(Examples examples, Candidate candidate, Consumer<String> notices) {
    return new Encoding(
        columns,
        !candidate.algorithm().growsTrees(),
        labelsFound.isEmpty() ? null : labels(examples.label().orElseThrow(), candidate, notices));
  }

  private Labels labels(StructField label, Candidate candidate, Consumer<String> notices) {
    boolean binaryOnly = candidate.algorithm() == Algorithm.GBT_CLASSIFIER;
    Optional<Labels> own = Labels.asTheirOwnNumbers(labelsFound, label.dataType());
    if (own.isPresent() && (!binaryOnly || own.get().values().size() == 2 || !isBinary())) {
      return own.get();
    }
    if (label.dataType() instanceof NumericType) {
      // A script that builds its own vectors takes vec_argmax for the label.
      if (columns.isEmpty()) {
        throw new ScriptException(
            candidate.placeOf("labelCol"),
            "the label '%s' runs from %s to %s, and %s takes %s"
                .formatted(
                    label.name(),
                    labelsFound.get(0),
                    labelsFound.getLast(),
                    candidate.algorithm().title(),
                    binaryOnly ? "0 and 1" : "whole numbers from 0 to 99"),
            "a label that is text may have any values; cast it to string");
      }
      notices.accept(
          "%s numbers the values of '%s' from 0, so use the function NAME_label for the label, not vec_argmax"
              .formatted(candidate.algorithm().title(), label.name()));
    }
    return new Labels(labelsFound, label.dataType().sql());
  }

  boolean isBinary() {
    return labelsFound.size() == 2;
  }
}

package dev.weir.engine.runtime.models;

import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import java.io.Serializable;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A call of a model, as it travels to the tasks.
 *
 * @param size how many features the model takes
 * @param subject what to call the model in a message
 */
public record Scoring(Broadcast<Predictions> model, int size, String subject, SqlPlace place)
    implements Serializable {
  public Run open() {
    return new Run(this);
  }

  public QueryException wrongSize(int given) {
    return new QueryException(
        place,
        "%s takes a vector of %d features, and is given one of %d".formatted(subject, size, given));
  }

  /** One task's use of the model. Generated code calls it, and so does the interpreter. */
  public static final class Run {
    private final Scoring scoring;
    private final Predictions model;
    private final Predictions.Scorer scorer;
    private final Features inRow = new Features();

    private Run(Scoring scoring) {
      this.scoring = scoring;
      this.model = scoring.model.value();
      this.scorer = model.open();
    }

    public double[] score(InternalRow vector) {
      inRow.point(vector);
      return score(inRow);
    }

    public double[] score(Features features) {
      if (features.size() != scoring.size) {
        throw scoring.wrongSize(features.size());
      }
      try {
        return scorer.raw(features);
      } catch (IllegalArgumentException refused) {
        throw new QueryException(
            scoring.place, scoring.subject + " cannot score a row: " + refused.getMessage());
      }
    }

    /** Takes raw scores that were computed before. */
    public double[] scored(InternalRow raw) {
      return raw.getArray(VectorRows.VALUES).toDoubleArray();
    }

    public InternalRow raw(double[] raw) {
      return VectorRows.dense(raw);
    }

    public InternalRow probabilities(double[] raw) {
      model.toProbabilities(raw);
      return VectorRows.dense(raw);
    }

    public double prediction(double[] raw) {
      return model.decide(raw);
    }
  }
}

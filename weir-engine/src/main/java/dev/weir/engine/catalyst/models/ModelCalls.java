package dev.weir.engine.catalyst.models;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.calls.ShownAs;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.models.CompiledPredictions;
import dev.weir.engine.runtime.models.MllibPredictions;
import dev.weir.engine.runtime.models.Predictions;
import dev.weir.engine.runtime.models.Scoring;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.Model;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The functions of one model. The model itself goes to each executor once. */
public final class ModelCalls {
  private final Broadcast<Predictions> model;
  private final int size;
  private final Optional<RawColumns> columns;

  public ModelCalls(SparkSession spark, Model<?> trained, int size, Optional<RawColumns> columns) {
    Optional<Predictions> compiled =
        FastPaths.areOn() ? CompiledPredictions.of(trained) : Optional.empty();
    this.model =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(compiled.orElseGet(() -> new MllibPredictions(trained)));
    this.size = size;
    this.columns = columns;
  }

  /** Returns the function from features to an output. */
  public FunctionDefinition giving(Score.Output output) {
    return call -> ShownAs.of(call, score(call, output));
  }

  public FunctionDefinition givingRaw() {
    return call -> call.to(score(call, Score.Output.RAW));
  }

  /** Returns the function from raw scores to an output. */
  public FunctionDefinition finishing(Score.Output output) {
    return call ->
        call.to(new Score(call.function(), scoring(call), output, true, call.arguments().get(0)));
  }

  public FunctionDefinition givingCluster() {
    return call -> ShownAs.of(call, whole(score(call, Score.Output.PREDICTION)));
  }

  /** Byzer's {@code f_raw} gives the probabilities inside an array. */
  public FunctionDefinition givingProbabilitiesInArray() {
    return call ->
        ShownAs.of(call, new CreateArray(seq(List.of(score(call, Score.Output.PROBABILITIES)))));
  }

  /** Returns the function from features to a label, given each class's label as text. */
  public FunctionDefinition givingLabel(List<String> labels, DataType type) {
    return call -> ShownAs.of(call, labelOf(score(call, Score.Output.PREDICTION), labels, type));
  }

  /** Returns the function from a class to its label. */
  public static FunctionDefinition labelling(List<String> labels, DataType type) {
    return call -> call.to(labelOf(call.arguments().get(0), labels, type));
  }

  private static Expression labelOf(Expression chosen, List<String> labels, DataType type) {
    Expression all =
        Expressions.cast(
            Expressions.literal(labels.toArray(String[]::new)), DataTypes.createArrayType(type));
    return new GetArrayItem(all, whole(chosen), false);
  }

  private static Expression whole(Expression number) {
    return Expressions.cast(number, DataTypes.IntegerType);
  }

  private Scoring scoring(Call call) {
    return new Scoring(
        model, size, "the model '" + call.function() + "'", SqlPlace.of(CurrentOrigin.get()));
  }

  private Expression score(Call call, Score.Output output) {
    Scoring scoring = scoring(call);
    Expression vector =
        columns.isPresent()
            ? columns.get().vector(call)
            : VectorOf.of(call)
                .orElseThrow(() -> call.misfit(List.of("(vector)"), call.arguments().size() == 1));
    if (vector instanceof VectorOf spelt && !spelt.isSparse()) {
      int given = spelt.values().map(List::size).orElse(size);
      if (given != size) {
        throw scoring.wrongSize(given);
      }
    }
    return new Score(call.function(), scoring, output, false, vector);
  }
}

package dev.weir.engine.catalyst.models;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.models.Features;
import dev.weir.engine.runtime.models.Scoring;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A model's answer for a vector of features, or for the raw scores that it gave before. */
public final class Score extends ExpressionNode {
  /** Each is named after the method of {@link Scoring.Run} that gives it. */
  public enum Output {
    RAW,
    PROBABILITIES,
    PREDICTION
  }

  private final String name;
  private final Scoring scoring;
  private final Output output;
  private final boolean fromRaw;
  private final Expression input;
  private transient Scoring.@Nullable Run run;

  public Score(String name, Scoring scoring, Output output, boolean fromRaw, Expression input) {
    super(name, scoring, output, fromRaw, input);
    this.name = name;
    this.scoring = scoring;
    this.output = output;
    this.fromRaw = fromRaw;
    this.input = input;
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(input));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    // The optimizer puts the raw scores here when nothing else reads them; then no vector is made.
    return fromRaw && children.head() instanceof Score raw
        ? new Score(name, scoring, output, false, raw.input)
        : new Score(name, scoring, output, fromRaw, children.head());
  }

  @Override
  public String prettyName() {
    return name;
  }

  @Override
  public String toString() {
    return name + "(" + input + ")";
  }

  @Override
  public DataType dataType() {
    return output == Output.PREDICTION ? DataTypes.DoubleType : SQLDataTypes.VectorType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  /** Gives each thread that evaluates it a copy, with buffers of its own. */
  @Override
  public boolean stateful() {
    return true;
  }

  /** Keeps the optimizer from scoring rows that an earlier filter would have removed. */
  @Override
  public boolean throwable() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    InternalRow vector = (InternalRow) input.eval(row);
    if (vector == null) {
      return null;
    }
    if (run == null) {
      run = scoring.open();
    }
    double[] raw = fromRaw ? run.scored(vector) : run.score(vector);
    return switch (output) {
      case RAW -> run.raw(raw);
      case PROBABILITIES -> run.probabilities(raw);
      case PREDICTION -> run.prediction(raw);
    };
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String opened =
        Code.field(context, Scoring.Run.class, Code.reference(context, scoring) + ".open()");
    ExprCode features =
        input instanceof VectorOf vector && vector.values().isPresent()
            ? fromColumns(context, vector)
            : input.genCode(context);
    return Code.of(
        result,
        """
        %1$s
        %2$s
        if (!%3$s) {
          %4$s = false;
          %5$s = %6$s.%7$s(%6$s.%8$s(%9$s));
        }
        """
            .formatted(
                features.code(),
                Code.declareNull(result, dataType()),
                features.isNull(),
                result.isNull(),
                result.value(),
                opened,
                output.name().toLowerCase(Locale.ROOT),
                fromRaw ? "scored" : "score",
                features.value()));
  }

  /** Puts each value into a reused {@link Features}, so that no array or vector is made. */
  private static ExprCode fromColumns(CodegenContext context, VectorOf vector) {
    List<Expression> values = vector.values().orElseThrow();
    List<Expression> indices = vector.indices();
    String features =
        Code.field(
            context,
            Features.class,
            "new %s().withCells(%d, %d, %b)"
                .formatted(
                    Features.class.getName(),
                    vector.isSparse() ? vector.sparseSize() : values.size(),
                    values.size(),
                    vector.isSparse()));
    List<String> puts = new ArrayList<>();
    for (int entry = 0; entry < values.size(); entry++) {
      ExprCode value = values.get(entry).genCode(context);
      puts.add(
          "%s\n%s.put(%d, %s, %s);"
              .formatted(value.code(), features, entry, value.isNull(), value.value()));
    }
    for (int entry = 0; entry < indices.size(); entry++) {
      ExprCode index = indices.get(entry).genCode(context);
      puts.add("%s\n%s.putIndex(%d, %s);".formatted(index.code(), features, entry, index.value()));
    }
    String isNull = context.freshName("isNull");
    return Code.of(
        ExprCode.apply(JavaCode.isNullVariable(isNull), JavaCode.global(features, Features.class)),
        "%s\nboolean %s = !%s.finish();".formatted(Code.split(context, puts), isNull, features));
  }
}

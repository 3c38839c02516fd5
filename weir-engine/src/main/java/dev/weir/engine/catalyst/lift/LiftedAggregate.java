package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.runtime.Scala.seq;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.calls.AggregateCall;
import dev.weir.engine.catalyst.lift.StateLayout.Content;
import dev.weir.engine.catalyst.lift.StateLayout.Slot;
import dev.weir.engine.catalyst.lift.jvm.Null;
import dev.weir.engine.catalyst.lift.jvm.Route;
import dev.weir.engine.catalyst.lift.jvm.Value;
import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Lowering;
import dev.weir.engine.catalyst.lift.terms.Nulls;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.catalyst.lift.terms.Translation;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.FlinkAggregation;
import dev.weir.engine.runtime.aggregate.UserAggregation;
import dev.weir.engine.runtime.lift.DerivedMerge;
import dev.weir.engine.runtime.lift.Fold;
import dev.weir.engine.runtime.lift.JvmMath;
import dev.weir.engine.runtime.lift.StateProbe;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.types.DataType;

/**
 * Writes a user's aggregate as one built-in for each number of its state, and a result from those.
 */
public final class LiftedAggregate {
  private static final TreeNodeTag<Boolean> LIFTED = new TreeNodeTag<>("weir.lifted");

  private final AggregateExpression written;
  private final UserAggregation aggregation;
  private final CallArguments arguments;
  private final FoldProof proof;
  private final List<Expression> builtIns = new ArrayList<>();

  private LiftedAggregate(AggregateExpression written, List<Expression> arguments) {
    if (written.isDistinct()) {
      throw new Refusal("it is called with distinct");
    }
    this.written = written;
    this.aggregation =
        (UserAggregation) ((AggregateCall) written.aggregateFunction()).aggregation();
    this.arguments = new CallArguments(arguments);
    this.proof = new FoldProof(aggregation, this.arguments);
  }

  /** Throws a {@link Refusal} if it cannot be lifted. The arguments must be free to repeat. */
  static Expression of(AggregateExpression written, List<Expression> arguments) {
    return new LiftedAggregate(written, arguments).expression();
  }

  /** Tells whether a built-in stands for part of a user's aggregate. */
  public static boolean isPart(Expression function) {
    return function.getTagValue(LIFTED).isDefined();
  }

  /**
   * Gives an aggregate a merge, if it has none and one follows from its code. Its state keeps its
   * form.
   */
  public static Aggregation withMerge(Aggregation aggregation, List<Expression> arguments) {
    if (!FastPaths.areOn()
        || !(aggregation instanceof FlinkAggregation flink)
        || flink.canMerge()) {
      return aggregation;
    }
    try {
      FoldProof proof =
          Refusal.unlessUnreadable(() -> new FoldProof(flink, new CallArguments(arguments)));
      return flink.mergedBy(
          new DerivedMerge(
              proof.layout().tree(), proof.updates().stream().map(Update::fold).toList()));
    } catch (Refusal refusal) {
      return aggregation;
    }
  }

  private Expression expression() {
    List<Content> contents =
        IntStream.range(0, proof.updates().size()).mapToObj(this::finalContent).toList();
    List<Term> numbers =
        Streams.zip(
                contents.stream(),
                proof.layout().slots().stream(),
                (content, slot) ->
                    Nulls.where(
                        content.isNull(), Arithmetic.narrowed(content.value(), slot.type())))
            .toList();
    Term result = result(contents, probe(StateProbe.RESULT, aggregation.resultType(), numbers));
    if (result.parts().stream().noneMatch(part -> part.op() == Op.INPUT)) {
      throw new Refusal("its result does not depend on its rows").at(proof.code().result().line());
    }
    return Lowering.of(result, builtIns);
  }

  /** The result is computed once a group, so one that cannot be lifted is just called. */
  private Term result(List<Content> contents, Term called) {
    try {
      Route route = new Route();
      Value state = proof.layout().make(route, List.of(contents)).get(0);
      Term value = proof.code().result().run(route, state, Null.VALUE).term();
      return route.fallback().isConstant()
          ? value
          : Term.of(Op.IF, value.type(), route.fallback(), called, value);
    } catch (Refusal refusal) {
      if (proof.code().machine().hasReadOwnFields()) {
        // Code that is not understood might change one.
        throw refusal;
      }
      return called;
    }
  }

  private Term probe(int number, DataType type, List<Term> given) {
    StateProbe probe = new StateProbe(aggregation, proof.layout().tree(), number, type);
    return Term.direct(values -> new ProbeCall(probe, seq(values)), type, given);
  }

  private Content finalContent(int index) {
    Slot slot = proof.layout().slots().get(index);
    Update update = proof.updates().get(index);
    if (update.fold() == Fold.NONE) {
      return slot.initial();
    }
    Term value = withoutTests(update.value());
    if (!proof.fallback().isConstant()) {
      // What a new state holds after one row is what that row brings, for each of these folds.
      Term called = Arithmetic.widened(probe(index, slot.type(), arguments.terms()));
      value = Logic.choose(proof.fallback(), called, value);
    }
    Term folded = folded(update.fold(), value);
    Term isEmpty = builtIns.getLast().nullable() ? Logic.isNull(folded) : Term.FALSE;
    Term found =
        update.fold() == Fold.MATH_MIN || update.fold() == Fold.MATH_MAX
            ? ofRank(update.fold(), folded)
            : folded;
    found = Arithmetic.cast(found, value.type());
    Term initial = slot.initial().value();
    return slot.startsNull()
        ? new Content(isEmpty, found)
        : new Content(
            Term.FALSE, Logic.choose(isEmpty, initial, after(update.fold(), initial, found)));
  }

  private static Term withoutTests(Term value) {
    return value.op() == Op.IF && value.operand(1).equals(Term.constant(null, value.type()))
        ? Nulls.where(value.operand(0), withoutTests(value.operand(2)))
        : value;
  }

  private Term folded(Fold fold, Term value) {
    return switch (fold) {
      case SUM, NONE ->
          countsOnes(value)
              ? builtIn(counted -> new Count(seq(List.of(counted))), counted(value))
              : builtIn(added -> new Sum(added, Translation.WRAPPING), value);
      case LEAST -> builtIn(Min::new, value);
      case GREATEST -> builtIn(Max::new, value);
      case MATH_MIN -> builtIn(Max::new, rank(Arithmetic.negate(value)));
      case MATH_MAX -> builtIn(Max::new, rank(value));
    };
  }

  private static boolean countsOnes(Term value) {
    return value.op() == Op.IF
        ? countsOnes(value.operand(1)) && countsOnes(value.operand(2))
        : !value.isFloating()
            && value.isConstant()
            && (value.detail() == null || value.isNumber(number -> number == 1));
  }

  private static Term counted(Term ones) {
    boolean skipsNulls =
        ones.op() == Op.IF
            && ones.operand(0).op() == Op.IS_NULL
            && ones.operand(2).isNumber(number -> number == 1);
    return skipsNulls && ones.operand(1).isConstant() ? ones.operand(0).operand(0) : ones;
  }

  /** Spark's own order has the two zeros equal, and NaN only as the greatest. */
  private static Term rank(Term value) {
    return Term.call(JvmMath.class, "rank", LongType, Arithmetic.cast(value, DoubleType));
  }

  private static Term ofRank(Fold fold, Term rank) {
    Term value = Term.call(JvmMath.class, "ofRank", DoubleType, rank);
    return fold == Fold.MATH_MIN ? Arithmetic.negate(value) : value;
  }

  private static Term after(Fold fold, Term initial, Term found) {
    return switch (fold) {
      case SUM, NONE -> found;
      case LEAST ->
          found.isFloating()
              ? Logic.choose(Comparisons.less(found, initial), found, initial)
              : Arithmetic.apply(Op.MIN, initial, found);
      case GREATEST ->
          found.isFloating()
              ? Logic.choose(Comparisons.less(initial, found), found, initial)
              : Arithmetic.apply(Op.MAX, initial, found);
      case MATH_MIN -> Arithmetic.apply(Op.MIN, initial, found);
      case MATH_MAX -> Arithmetic.apply(Op.MAX, initial, found);
    };
  }

  private Term builtIn(Function<Expression, AggregateFunction> make, Term value) {
    AggregateFunction function = make.apply(Lowering.of(value, arguments.expressions()));
    function.setTagValue(LIFTED, true);
    builtIns.add(
        new AggregateExpression(
            function, written.mode(), false, written.filter(), NamedExpression.newExprId()));
    return Term.input(builtIns.size() - 1, function.dataType());
  }
}

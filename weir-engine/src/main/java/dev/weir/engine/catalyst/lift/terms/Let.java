package dev.weir.engine.catalyst.lift.terms;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Computes its inputs and then some steps, each once, and gives the last. Spark's own {@code With}
 * is written out again inside a branch, where it could grow without bound.
 */
public final class Let extends ExpressionNode {
  /**
   * Each reads the inputs and the earlier steps by position. They are not children, or the
   * optimizer would move them out of reach of what they read.
   */
  public record Steps(List<Expression> all) implements Serializable {}

  private final Seq<Expression> inputs;
  private final Steps steps;

  public Let(Seq<Expression> inputs, Steps steps) {
    super(inputs, steps);
    this.inputs = inputs;
    this.steps = steps;
  }

  @Override
  public Seq<Expression> children() {
    return inputs;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new Let(children, steps);
  }

  public List<Expression> steps() {
    return steps.all;
  }

  @Override
  public DataType dataType() {
    return steps.all.getLast().dataType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean throwable() {
    return super.throwable() || steps.all.stream().anyMatch(Expression::throwable);
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    @Nullable Object[] values = new Object[inputs.size() + steps.all.size()];
    InternalRow known = new GenericInternalRow(values);
    for (int index = 0; index < values.length; index++) {
      values[index] =
          index < inputs.size()
              ? inputs.apply(index).eval(input)
              : steps.all.get(index - inputs.size()).eval(known);
    }
    return values[values.length - 1];
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    StringBuilder code = new StringBuilder();
    List<ExprCode> known = new ArrayList<>();
    Consumer<ExprCode> add =
        value -> {
          code.append(value.code()).append('\n');
          known.add(Code.of(value, ""));
        };
    list(inputs).forEach(input -> add.accept(input.genCode(context)));
    Seq<ExprCode> outerVariables = context.currentVars();
    String outerRow = context.INPUT_ROW();
    context.INPUT_ROW_$eq(null);
    // The query's common subexpressions read other values at the same positions.
    context.withSubExprEliminationExprs(
        Scala.map(Map.of()),
        () -> {
          for (Expression step : steps.all) {
            context.currentVars_$eq(seq(known));
            add.accept(step.genCode(context));
          }
          return seq(List.of());
        });
    context.currentVars_$eq(outerVariables);
    context.INPUT_ROW_$eq(outerRow);
    ExprCode last = known.getLast();
    return Code.of(
        result,
        "%s%s%s = %s;\n%s = %s;"
            .formatted(
                code,
                Code.declareNull(result, dataType()),
                result.isNull(),
                last.isNull(),
                result.value(),
                last.value()));
  }

  @Override
  public String toString() {
    List<Expression> all = new ArrayList<>(list(inputs));
    all.addAll(steps.all);
    return IntStream.range(0, all.size())
        .mapToObj(index -> (index < all.size() - 1 ? "$" + index + " = " : "") + all.get(index))
        .collect(Collectors.joining("; ", "let(", ")"))
        .replaceAll("input\\[(\\d+), \\w+, \\w+]", "\\$$1");
  }
}

package dev.weir.engine.catalyst.models;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.models.VectorRows;
import dev.weir.engine.runtime.types.Linalg;
import java.util.List;
import java.util.Optional;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A vector from an array of values, and for a sparse one an array of their indices. It is null if a
 * value is. {@link Score} looks through it, and takes the values straight from their columns.
 */
public final class VectorOf extends ExpressionNode {
  private final int sparseSize;
  private final Seq<Expression> arrays;

  public VectorOf(int sparseSize, Seq<Expression> arrays) {
    super(sparseSize, arrays);
    this.sparseSize = sparseSize;
    this.arrays = arrays;
  }

  static VectorOf dense(List<Expression> values) {
    return new VectorOf(0, seq(List.of(new CreateArray(seq(values)))));
  }

  static VectorOf sparse(int size, List<Expression> values, List<Expression> indices) {
    return new VectorOf(
        size, seq(List.of(new CreateArray(seq(values)), new CreateArray(seq(indices)))));
  }

  /** Resolves a call whose one argument is an array of numbers, or a vector already. */
  public static Call.Resolved fromArray(Call call) {
    return call.to(
        of(call)
            .orElseThrow(
                () -> call.misfit(List.of("(array<double>)"), call.arguments().size() == 1)));
  }

  static Optional<Expression> of(Call call) {
    return call.fit(List.of(Linalg.VECTOR))
        .map(fitted -> fitted.arguments().get(0))
        .map(fitted -> {
          if (!(fitted.dataType() instanceof ArrayType)) {
            return fitted;
          }
          // Casting each element leaves the array's parts in sight.
          return call.arguments().get(0) instanceof CreateArray array && array.children().nonEmpty()
              ? dense(
                  list(array.children()).stream()
                      .map(value -> Expressions.cast(value, DataTypes.DoubleType))
                      .toList())
              : new VectorOf(0, seq(List.of(fitted)));
        });
  }

  /** Returns the expression of each value, if the query spells them out. */
  Optional<List<Expression>> values() {
    return arrays.forall(array -> array instanceof CreateArray)
        ? Optional.of(list(arrays.head().children()))
        : Optional.empty();
  }

  List<Expression> indices() {
    return isSparse() ? list(arrays.last().children()) : List.of();
  }

  boolean isSparse() {
    return arrays.size() > 1;
  }

  int sparseSize() {
    return sparseSize;
  }

  @Override
  public Seq<Expression> children() {
    return arrays;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new VectorOf(sparseSize, children);
  }

  @Override
  public String prettyName() {
    return isSparse() ? "vec_sparse" : "vec_dense";
  }

  @Override
  public String toString() {
    return prettyName() + arrays.mkString("(", ", ", ")");
  }

  @Override
  public DataType dataType() {
    return SQLDataTypes.VectorType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    return VectorRows.of(
        (ArrayData) arrays.head().eval(input),
        sparseSize,
        isSparse() ? (ArrayData) arrays.last().eval(input) : null);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode values = arrays.head().genCode(context);
    Optional<ExprCode> indices =
        isSparse() ? Optional.of(arrays.last().genCode(context)) : Optional.empty();
    String vector =
        "%s.of(%s, %d, %s)"
            .formatted(
                VectorRows.class.getName(),
                values.value(),
                sparseSize,
                indices.map(array -> array.value().toString()).orElse("null"));
    return Code.of(
        result,
        "%s\n%s\n%sif (!%s) {\n%s}"
            .formatted(
                values.code(),
                indices.map(array -> array.code().toString()).orElse(""),
                Code.declareNull(result, dataType()),
                values.isNull(),
                Code.assignBoxed(context, result, dataType(), vector)));
  }
}

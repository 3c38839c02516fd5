package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.list;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.BoundMethod;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Signature;
import java.util.ArrayList;
import java.util.List;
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

/** A call of a user's scalar function, which generated code makes directly. */
public final class ScalarCall extends ExpressionNode {
  /** What lifting has made of a call. */
  public enum Standing {
    /** It has not been tried. */
    OPEN,
    /** It cannot be lifted. */
    CALLED,
    /** It serves the rows for which its lifted form does not hold. */
    FALLBACK
  }

  private final BoundMethod method;
  private final boolean direct;
  private final Standing standing;
  private final Seq<Expression> arguments;
  private transient BoundMethod.@Nullable Instance instance;

  /**
   * Executors generate code too, and do not see Weir's settings, so {@code direct} is settled here.
   */
  public ScalarCall(
      BoundMethod method, boolean direct, Standing standing, Seq<Expression> arguments) {
    super(method, direct, standing, arguments);
    this.standing = standing;
    this.direct = direct;
    this.method = method;
    this.arguments = arguments;
  }

  public BoundMethod method() {
    return method;
  }

  public Standing standing() {
    return standing;
  }

  public ScalarCall with(Standing next, Seq<Expression> values) {
    return new ScalarCall(method, direct, next, values);
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return with(standing, children);
  }

  @Override
  public String prettyName() {
    return method.code().function();
  }

  @Override
  public String toString() {
    return prettyName() + arguments.mkString("(", ", ", ")");
  }

  @Override
  public DataType dataType() {
    return method.resultType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  /** Gives each thread that evaluates it a copy, and so an instance of the user's class. */
  @Override
  public boolean stateful() {
    return true;
  }

  /** Keeps the optimizer from calling it on rows that an earlier filter would have removed. */
  @Override
  public boolean throwable() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    if (instance == null) {
      instance = method.open();
    }
    return instance.call(Expressions.evaluate(arguments, input));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    List<ExprCode> values =
        list(arguments).stream().map(argument -> argument.genCode(context)).toList();
    String opened =
        Code.field(
            context, BoundMethod.Instance.class, Code.reference(context, method) + ".open()");

    return Code.of(
        result,
        values.stream().map(value -> value.code() + "\n").collect(joining())
            + Code.declareNull(result, dataType())
            + (direct
                ? directCall(context, opened, values, result)
                : plainCall(context, opened, values, result)));
  }

  private String plainCall(
      CodegenContext context, String opened, List<ExprCode> values, ExprCode result) {
    String boxed =
        IntStream.range(0, values.size())
            .mapToObj(index -> Code.boxed(values.get(index), method.argumentTypes().get(index)))
            .collect(joining(", "));
    String call =
        "%s.call(new %s(new Object[] {%s}))"
            .formatted(opened, GenericInternalRow.class.getName(), boxed);
    return Code.assignBoxed(context, result, dataType(), call);
  }

  private String directCall(
      CodegenContext context, String opened, List<ExprCode> values, ExprCode result) {
    Signature signature = method.signature();
    List<String> converted = new ArrayList<>();
    for (int index = 0; index < values.size(); index++) {
      String converter = "%s.arguments().converter(%d)".formatted(opened, index);
      converted.add(
          ConversionCode.toJvm(
              values.get(index),
              method.argumentTypes().get(index),
              signature.parameters().get(index),
              () -> Code.field(context, Converter.class, converter)));
    }
    String receiver =
        signature.isStatic()
            ? method.className()
            : Code.field(context, method.className(), opened + ".receiver()");
    String call = "%s.%s(%s)".formatted(receiver, signature.method(), String.join(", ", converted));
    String assignment =
        ConversionCode.toSql(
            context,
            call,
            signature.result(),
            result,
            () -> Code.field(context, Converter.class, opened + ".result()"));
    return "if (%s) {\n%s}"
        .formatted(
            ConversionCode.noneSkipped(signature.parameterTypes(), values),
            Code.guarded(context, method.code(), assignment));
  }

  @Override
  public boolean deterministic() {
    return method.code().deterministic() && super.deterministic();
  }
}

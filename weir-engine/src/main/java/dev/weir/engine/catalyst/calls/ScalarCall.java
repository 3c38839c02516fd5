package dev.weir.engine.catalyst.calls;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.BoundMethod;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Signature;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A call of a user's scalar function, which generated code makes directly. */
public final class ScalarCall extends CallNode {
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
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return with(standing, children);
  }

  @Override
  public String prettyName() {
    return method.code().function();
  }

  @Override
  public DataType dataType() {
    return method.resultType();
  }

  /** Gives each thread that evaluates it a copy, and so an instance of the user's class. */
  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    if (instance == null) {
      instance = method.open();
    }
    return instance.call(Expressions.evaluate(children(), input));
  }

  @Override
  protected String call(CodegenContext context, List<ExprCode> values, ExprCode result) {
    String opened =
        Code.field(
            context, BoundMethod.Instance.class, Code.reference(context, method) + ".open()");
    return direct
        ? directCall(context, opened, values, result)
        : Code.assignBoxed(
            context, result, dataType(), "%s.call(%s)".formatted(opened, asRow(values)));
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

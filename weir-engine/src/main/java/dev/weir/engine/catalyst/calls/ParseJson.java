package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.json.JsonDecoder;
import dev.weir.engine.runtime.text.MalformedRecordException;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A JSON object as a struct. Spark's from_json takes a fraction through a double, even into text.
 */
public final class ParseJson extends ExpressionNode {
  private final Expression text;
  private final StructType fields;
  private final ReadOptions options;
  private final String column;
  private transient @Nullable JsonDecoder decoder;

  public ParseJson(Expression text, StructType fields, ReadOptions options, String column) {
    super(text, fields, options, column);
    this.column = column;
    this.text = text;
    this.fields = fields;
    this.options = options;
  }

  /** Returns the function, whose name in a call is that of the column. */
  public static FunctionDefinition into(StructType fields) {
    return call ->
        call.to(
            new ParseJson(
                call.arguments().get(0),
                fields,
                ReadOptions.of(Map.of(), SQLConf.get().sessionLocalTimeZone()),
                call.function()));
  }

  /** Generated code calls this too. */
  public @Nullable InternalRow parse(@Nullable UTF8String json) {
    if (json == null) {
      return null;
    }
    if (decoder == null) {
      decoder = new JsonDecoder(options, fields);
    }
    byte[] bytes = json.getBytes();
    try {
      return decoder.decode(bytes).copy();
    } catch (MalformedRecordException malformed) {
      throw new QueryException(
          SqlPlace.of(origin()),
          "Corrupted JSON in column %s; %s: %s"
              .formatted(
                  column, malformed.getMessage(), StringUtils.abbreviate(json.toString(), 100)));
    }
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    return parse((UTF8String) text.eval(input));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode json = text.genCode(context);
    String call =
        "%s.parse(%s ? null : %s)"
            .formatted(Code.reference(context, this), json.isNull(), json.value());
    return Code.of(
        result,
        json.code()
            + "\n"
            + Code.declareNull(result, fields)
            + Code.assignBoxed(context, result, fields, call));
  }

  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(text));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new ParseJson(children.head(), fields, options, column);
  }

  @Override
  public DataType dataType() {
    return fields;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String toString() {
    return "parse_json(" + text + ")";
  }
}

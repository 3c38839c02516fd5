package dev.weir.engine.catalyst.models;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.models.Categories;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The number of a text among {@link Categories}. */
public final class CategoryNumber extends ExpressionNode {
  private final Categories categories;
  private final Expression text;

  public CategoryNumber(Categories categories, Expression text) {
    super(categories, text);
    this.categories = categories;
    this.text = text;
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(text));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new CategoryNumber(categories, children.head());
  }

  @Override
  public String prettyName() {
    return "category";
  }

  @Override
  public String toString() {
    return "category(" + text + ")";
  }

  @Override
  public DataType dataType() {
    return DataTypes.IntegerType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Object eval(InternalRow input) {
    return categories.numberOf(text.eval(input));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode value = text.genCode(context);
    return Code.of(
        result,
        "%s\nboolean %s = false;\nint %s = %s.numberOf(%s);"
            .formatted(
                value.code(),
                result.isNull(),
                result.value(),
                Code.reference(context, categories),
                Code.boxed(value, DataTypes.StringType)));
  }
}

package dev.weir.engine.catalyst.nodes;

import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/** An {@link ExpressionNode} that gives rows. */
public abstract class GeneratorNode extends ExpressionNode implements Generator, CodegenFallback {
  protected GeneratorNode(Object... elements) {
    super(elements);
  }

  @Override
  public final DataType dataType() {
    return Generator.super.dataType();
  }

  @Override
  public final boolean nullable() {
    return false;
  }

  @Override
  public final Seq<scala.Enumeration.Value> nodePatterns() {
    return seq(List.of(TreePattern.GENERATOR()));
  }

  @Override
  public final void org$apache$spark$sql$catalyst$expressions$Generator$_setter_$nodePatterns_$eq(
      Seq<scala.Enumeration.Value> unused) {}

  @Override
  public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }

  @Override
  public abstract scala.collection.IterableOnce<InternalRow> eval(InternalRow input);
}

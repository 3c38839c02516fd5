package dev.weir.engine.catalyst.kafka;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.catalyst.stream.DivertsMalformed;
import dev.weir.engine.runtime.kafka.ValueFormat;
import dev.weir.engine.runtime.kafka.ValueReader;
import dev.weir.engine.runtime.text.SidePath;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.FalseLiteral$;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Gives the fields of a Kafka value. It is a generator because it may give no row, and because the
 * optimizer copies any other expression into each filter and column that uses it.
 */
public final class DecodeValue extends ExpressionNode implements Generator, DivertsMalformed {
  /** The names of the children, in order. */
  static final List<String> INPUTS = List.of("value", "topic", "partition", "offset");

  private final Seq<Expression> inputs;
  private final ValueFormat format;
  private final StructType fields;
  private final Option<SidePath> side;
  private transient @Nullable ValueReader interpreted;

  public DecodeValue(
      Seq<Expression> inputs, ValueFormat format, StructType fields, Option<SidePath> side) {
    super(inputs, format, fields, side);
    this.inputs = inputs;
    this.format = format;
    this.fields = fields;
    this.side = side;
  }

  DecodeValue giving(StructType fewer) {
    return new DecodeValue(inputs, format, fewer, side);
  }

  boolean diverts() {
    return side.isDefined();
  }

  @Override
  public Expression divertingTo(SidePath folder) {
    return new DecodeValue(inputs, format, fields, Option.apply(folder));
  }

  /** Each task calls this once, from generated code. */
  public ValueReader newReader() {
    return new ValueReader(format, fields, side.map(SidePath::malformed));
  }

  @Override
  public Option<InternalRow> eval(InternalRow input) {
    if (interpreted == null) {
      interpreted = newReader();
    }
    return interpreted.read(
        (byte[]) inputs.apply(0).eval(input),
        (UTF8String) inputs.apply(1).eval(input),
        (Integer) inputs.apply(2).eval(input),
        (Long) inputs.apply(3).eval(input));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String reader =
        Code.field(context, ValueReader.class, Code.reference(context, this) + ".newReader()");
    List<ExprCode> given = list(inputs).stream().map(input -> input.genCode(context)).toList();
    ExprCode rows =
        ExprCode.apply(
            FalseLiteral$.MODULE$, JavaCode.variable(context.freshName("rows"), Option.class));
    return Code.of(
        rows,
        "%s\nscala.collection.IterableOnce %s = %s.read(%s ? null : %s, %s, %s, %s);"
            .formatted(
                given.stream().map(input -> input.code().toString()).collect(joining("\n")),
                rows.value(),
                reader,
                given.get(0).isNull(),
                given.get(0).value(),
                given.get(1).value(),
                given.get(2).value(),
                given.get(3).value()));
  }

  @Override
  public StructType elementSchema() {
    return fields;
  }

  @Override
  public DataType dataType() {
    return Generator.super.dataType();
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Seq<Expression> children() {
    return inputs;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new DecodeValue(children, format, fields, side);
  }

  @Override
  public Seq<scala.Enumeration.Value> nodePatterns() {
    return seq(List.of(TreePattern.GENERATOR()));
  }

  @Override
  public void org$apache$spark$sql$catalyst$expressions$Generator$_setter_$nodePatterns_$eq(
      Seq<scala.Enumeration.Value> unused) {}

  @Override
  public String toString() {
    return Stream.of(fields.fieldNames())
        .collect(
            joining(", ", "decode_" + format.syntax().name().toLowerCase(Locale.ROOT) + "(", ")"));
  }
}

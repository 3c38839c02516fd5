package dev.weir.engine.catalyst.scans;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/**
 * Runs several branches' steps over one stream of rows, each step only on the rows that bear its
 * branch's number.
 */
final class InterleavedBranches {
  private final Attribute number = Expressions.attribute("branch", DataTypes.IntegerType, false);
  private final List<Map<ExprId, Expression>> columnsByBranch = new ArrayList<>();
  private LogicalPlan rows;

  private InterleavedBranches(List<SharedScan.Branch> branches) {
    LogicalPlan scan = branches.get(0).scan();
    List<Integer> read =
        IntStream.range(0, scan.output().size())
            .filter(ordinal -> branches.stream().anyMatch(branch -> branch.reads(ordinal)))
            .boxed()
            .toList();
    List<Attribute> scanned =
        read.stream().map(ordinal -> scan.output().apply((int) ordinal)).toList();
    List<Attribute> repeated = scanned.stream().map(Attribute::newInstance).toList();
    List<Seq<Expression>> copies = new ArrayList<>();
    for (SharedScan.Branch branch : branches) {
      Map<ExprId, Expression> columns = new HashMap<>();
      IntStream.range(0, read.size())
          .forEach(index ->
              columns.put(
                  branch.scan().output().apply((int) read.get(index)).exprId(),
                  repeated.get(index)));
      copies.add(
          seq(
              Stream.concat(scanned.stream(), Stream.of(Expressions.literal(copies.size())))
                  .toList()));
      columnsByBranch.add(columns);
    }
    this.rows =
        new Expand(
            seq(copies),
            seq(Stream.concat(repeated.stream(), Stream.of(number)).toList()),
            new Project(seq(scanned), scan));
  }

  /** Returns the rows of all the branches, in the first one's columns. */
  static LogicalPlan of(List<SharedScan.Branch> branches) {
    InterleavedBranches all = new InterleavedBranches(branches);
    for (int branch = 0; branch < branches.size(); branch++) {
      for (LogicalPlan step : branches.get(branch).steps()) {
        all.add(step, branch);
      }
    }
    List<NamedExpression> output = new ArrayList<>();
    for (Attribute column : list(branches.get(0).plan().output())) {
      Expression value = all.columnsByBranch.get(0).get(column.exprId());
      for (int branch = 1; branch < branches.size(); branch++) {
        value =
            all.only(
                branch,
                branches.get(branch).plan().output().apply(output.size()),
                requireNonNull(value));
      }
      output.add(Expressions.inPlaceOf(column, requireNonNull(value)));
    }
    return new Project(seq(output), all.rows);
  }

  private void add(LogicalPlan step, int branch) {
    Map<ExprId, Expression> columns = columnsByBranch.get(branch);
    if (step instanceof Filter filter) {
      rows = new Filter(only(branch, filter.condition(), Literal.TrueLiteral()), rows);
    } else if (step instanceof Generate generate) {
      Expression array = ((Expression) generate.generator()).children().head();
      Literal oneRow =
          new Literal(
              new GenericArrayData(new Object[1]),
              DataTypes.createArrayType(((ArrayType) array.dataType()).elementType(), true));
      Generator generator =
          (Generator)
              ((Expression) generate.generator())
                  .withNewChildren(seq(List.of(only(branch, array, oneRow))));
      Seq<Attribute> elements =
          Scala.each(
              generate.generatorOutput(), column -> column.newInstance().withNullability(true));
      IntStream.range(0, elements.size())
          .forEach(index ->
              columns.put(generate.generatorOutput().apply(index).exprId(), elements.apply(index)));
      rows =
          new Generate(
              generator, seq(List.of()), generate.outer(), scala.Option.empty(), elements, rows);
    } else {
      List<NamedExpression> wider = new ArrayList<>(list(rows.output()));
      for (NamedExpression column : list(((Project) step).projectList())) {
        if (column instanceof Alias alias && alias.child() instanceof Literal constant) {
          columns.put(alias.exprId(), constant);
        } else if (column instanceof Alias alias) {
          Alias computed =
              Expressions.alias(
                  only(branch, alias.child(), Literal.create(null, alias.dataType())),
                  alias.name());
          wider.add(computed);
          columns.put(alias.exprId(), computed.toAttribute());
        }
      }
      rows = new Project(seq(wider), rows);
    }
  }

  /** Returns a branch's expression for its own rows, and another for the rest. */
  private Expression only(int branch, Expression own, Expression otherwise) {
    Expression value =
        own.transformUp(
            partial(part ->
                part instanceof Attribute column
                    ? requireNonNull(columnsByBranch.get(branch).get(column.exprId()))
                    : part));
    return value.semanticEquals(otherwise)
        ? otherwise
        : new If(new EqualTo(number, Expressions.literal(branch)), value, otherwise);
  }
}

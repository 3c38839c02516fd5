package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.OperatorNode;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.aggregate.ExactPass;
import dev.weir.engine.runtime.aggregate.GroupTable;
import dev.weir.engine.runtime.aggregate.PartialPass;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.rows.BlockShuffle;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Runs one {@link Phase} of a grouping on live accumulators. The phase that reads the raw rows
 * joins its child's generated loop; those after a shuffle see each group only a few times, and do
 * not.
 */
public final class LiveAggregateExec extends OperatorNode implements CodegenSupport {
  private final Phase phase;
  private final Seq<Attribute> output;
  private transient @Nullable BatchCode batch;
  private transient @Nullable CodegenSupport parent;

  public LiveAggregateExec(Phase phase, Seq<Attribute> output, SparkPlan child) {
    super(phase, output, child);
    this.phase = phase;
    this.output = output;
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new LiveAggregateExec(phase, output, children.head());
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(
        Scala.<Expression>seq(list(output).subList(phase.keyTypes().size(), output.size())));
  }

  /** Every column of the child is read, by position. */
  @Override
  public AttributeSet usedInputs() {
    return inputSet();
  }

  private Seq<Expression> keys() {
    return seq(list(child().output()).subList(0, phase.keyTypes().size()));
  }

  @Override
  public String simpleString(int maxFields) {
    return "%s %s keys=%s".formatted(nodeName(), phase, keys().mkString("[", ", ", "]"));
  }

  @Override
  public Partitioning outputPartitioning() {
    if (shufflesRows()) {
      return new UnknownPartitioning(partitions());
    }
    Partitioning below = child().outputPartitioning();
    boolean byLostColumns =
        below instanceof Expression columns && !columns.references().subsetOf(outputSet());
    return byLostColumns ? new UnknownPartitioning(below.numPartitions()) : below;
  }

  /**
   * Where nothing can be aggregated first, every row is shuffled, which is several times quicker in
   * blocks.
   */
  private boolean shufflesRows() {
    return phase.adder() != null;
  }

  private int partitions() {
    return keys().isEmpty() ? 1 : conf().numShufflePartitions();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    if (phase.output() == Phase.Output.PARTIAL || shufflesRows()) {
      return seq(List.of(UnspecifiedDistribution$.MODULE$));
    }
    return seq(
        List.of(
            keys().isEmpty()
                ? AllTuples$.MODULE$
                : new ClusteredDistribution(keys(), false, scala.Option.empty())));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    Phase planned = phase;
    List<DataType> inputTypes = Rows.typesOf(child().schema());
    JavaRDD<InternalRow> input =
        shufflesRows()
            ? BlockShuffle.rowsOf(
                child().execute(), phase.keyTypes(), inputTypes.size(), partitions())
            : child().execute().toJavaRDD();
    return input
        .<InternalRow>mapPartitions(rows ->
            planned.output() == Phase.Output.PARTIAL
                ? PartialPass.run(planned, rows)
                : new ExactPass(planned, inputTypes, rows))
        .rdd();
  }

  @Override
  public boolean supportCodegen() {
    return phase.output() == Phase.Output.PARTIAL
        && phase.calls().stream().allMatch(call -> call.input() != Phase.Input.STORED_STATE);
  }

  @Override
  public @Nullable CodegenSupport parent() {
    return parent;
  }

  @Override
  public void parent_$eq(CodegenSupport parent) {
    this.parent = parent;
  }

  @Override
  public Seq<RDD<InternalRow>> inputRDDs() {
    return ((CodegenSupport) child()).inputRDDs();
  }

  @Override
  public boolean needCopyResult() {
    return false;
  }

  @Override
  public boolean needStopCheck() {
    return true;
  }

  @Override
  public Seq<String> limitNotReachedChecks() {
    return seq(List.of());
  }

  /**
   * The child's loop returns when a row is waiting for the stage's reader. So a full table appends
   * a null row to interrupt it, and takes that back before giving out its groups.
   */
  @Override
  public String doProduce(CodegenContext context) {
    String pass =
        Code.field(
            context,
            PartialPass.class,
            "new %s(%s)".formatted(PartialPass.class.getName(), Code.reference(context, phase)));
    batch =
        new BatchCode(
            context,
            phase,
            Rows.typesOf(child().schema()),
            Code.field(context, GroupTable.class, pass + ".table()"));
    String feed = context.freshName("feed");
    String loop = ((CodegenSupport) child()).produce(context, this);
    String feedCall =
        context.addNewFunction(
            feed,
            "private void %s() throws java.io.IOException {\n%s\n}".formatted(feed, loop),
            false);
    String row = context.freshName("groupRow");
    return """
    while (%1$s.hasOutput() || %1$s.wantsInput()) {
      if (%1$s.hasOutput()) {
        UnsafeRow %3$s = %1$s.nextOutput();
        %4$s
        if (shouldStop()) return;
      } else {
        %2$s();
        if (!shouldStop()) %5$s;
        %1$s.startOutput(shouldStop());
        while (shouldStop()) next();
      }
    }
    """
        .formatted(pass, feedCall, row, consume(context, null, row), batch.addBatch());
  }

  @Override
  public String doConsume(CodegenContext context, Seq<ExprCode> input, ExprCode row) {
    return requireNonNull(batch).gather(list(input), "append(null);");
  }
}

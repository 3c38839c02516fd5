package dev.weir.engine.catalyst.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.stream.LiveStateRdd;
import dev.weir.engine.runtime.stream.LookupOperator;
import dev.weir.engine.runtime.stream.Operator;
import dev.weir.engine.runtime.stream.Sender;
import dev.weir.engine.runtime.stream.StateRecords;
import dev.weir.engine.runtime.stream.StateTask;
import dev.weir.engine.runtime.stream.StreamException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.Dependency;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.streaming.state.NoPrefixKeyStateEncoderSpec;
import org.apache.spark.sql.execution.streaming.state.StateStoreRDD;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag$;

/**
 * The driver's side of one {@link Operator}: it moves the watermark, and runs each batch against
 * the state.
 */
final class Stateful {
  private final int number;
  private final String name;
  private final Operator operator;
  private final List<Watermark> watermarks;
  private final String description;
  private final Map<Integer, StateTask.Report> lastReports = new ConcurrentHashMap<>();
  private @Nullable RunContext run;
  private @Nullable CollectionAccumulator<StateTask.Report> reports;
  private volatile Standing standing = Standing.START;

  /**
   * Describes an operator.
   *
   * @param number tells it from the plan's others
   * @param name of its folders in the checkpoint
   * @param description what must stay the same for its state to fit
   */
  Stateful(
      int number, String name, Operator operator, List<Watermark> watermarks, String description) {
    this.number = number;
    this.name = name;
    this.operator = operator;
    this.watermarks = watermarks;
    this.description = description;
  }

  String description() {
    return description;
  }

  boolean closesWindows() {
    return operator.lateness().isPresent();
  }

  /** A lookup comes and goes with its join, and starts afresh where a grouping would be refused. */
  boolean isLookup() {
    return operator instanceof LookupOperator;
  }

  void join(RunContext started) {
    run = started;
    reports = started.session().sparkContext().collectionAccumulator();
  }

  long keys() {
    return lastReports.values().stream().mapToLong(StateTask.Report::keys).sum();
  }

  long watermark() {
    return standing.watermark();
  }

  RDD<InternalRow> execute(SparkPlan input) throws IOException {
    RDD<InternalRow> rows = input.execute();
    RunContext context = requireNonNull(run);
    Checkpoint checkpoint = context.checkpoint();
    long batchNumber = context.batchNumber();
    checkpoint.begin(batchNumber);
    boolean keepsStanding = closesWindows() || isLookup();
    Optional<Standing> last =
        keepsStanding ? checkpoint.standing(name, batchNumber - 1) : Optional.empty();
    if (closesWindows() && batchNumber > 0 && last.isEmpty()) {
      throw checkpoint.damaged("the watermark of batch " + (batchNumber - 1) + " is missing");
    }
    Standing before = last.orElse(Standing.START);
    RDD<byte[]> blocks =
        Sender.shuffle(
                rows,
                operator,
                context.batch(number, before.watermark(), before.watermark()),
                checkpoint.partitions())
            .rdd();
    if (keepsStanding) {
      standing = advance(context, before, input, blocks);
    }
    StateTask task =
        new StateTask(
            operator,
            context.batch(number, before.watermark(), standing.watermark()),
            requireNonNull(reports));
    if (checkpoint.usesSparksStore() && !isLookup()) {
      return onSparksStore(context, blocks, task);
    }
    boolean startsEmpty = isLookup() ? last.isEmpty() : batchNumber == 0;
    return new LiveStateRdd(
        blocks,
        task,
        new LiveStateRdd.Place(
            context.liveStates(),
            context.hadoop(),
            checkpoint.stateFolder(name),
            batchNumber,
            startsEmpty),
        lastReports);
  }

  /**
   * A batch that is run again keeps its first attempt's watermark, and so fires the same windows.
   */
  private Standing advance(RunContext context, Standing before, SparkPlan input, RDD<byte[]> blocks)
      throws IOException {
    Optional<Standing> earlierAttempt = context.checkpoint().standing(name, context.batchNumber());
    if (earlierAttempt.isPresent()) {
      return earlierAttempt.get();
    }
    Standing after = before;
    if (closesWindows()) {
      readInput(blocks);
      after =
          context.isEnding()
              ? Standing.END
              : before.after(
                  watermarks, context::backlog, () -> SparkOperators.watermarkOfJoins(input));
    }
    context.checkpoint().saveStanding(name, context.batchNumber(), after);
    return after;
  }

  /**
   * Runs the shuffle's first half now, so that the batch's newest times are known before its
   * second.
   */
  private static void readInput(RDD<?> blocks) {
    Dependency<?> source = blocks.dependencies().head();
    if (!(source instanceof ShuffleDependency<?, ?, ?> shuffle)) {
      readInput(source.rdd());
    } else if (shuffle.rdd().getNumPartitions() > 0) {
      try {
        blocks.context().submitMapStage(shuffle).get();
      } catch (SparkException failure) {
        throw new IllegalStateException(failure);
      }
    }
  }

  private RDD<InternalRow> onSparksStore(RunContext context, RDD<byte[]> blocks, StateTask task) {
    StructType keys = Rows.structOf(operator.keyTypes());
    return new StateStoreRDD<>(
        blocks,
        task,
        context.checkpoint().storeFolder(),
        context.runId(),
        Integer.parseInt(name),
        context.batchNumber(),
        scala.Option.empty(),
        scala.Option.empty(),
        keys,
        Rows.structOf(StateRecords.typesOf(operator)),
        new NoPrefixKeyStateEncoderSpec(keys),
        context.session().sessionState(),
        scala.Option.apply(context.session().streams().stateStoreCoordinator()),
        false,
        Scala.map(Map.of()),
        false,
        ClassTag$.MODULE$.apply(byte[].class),
        ClassTag$.MODULE$.apply(InternalRow.class));
  }

  /**
   * Fails unless every partition has stored its state, since the batch is about to count as done.
   */
  void endBatch() {
    CollectionAccumulator<StateTask.Report> heard = requireNonNull(reports);
    Set<Integer> stored = heard.value().stream().map(StateTask.Report::partition).collect(toSet());
    heard.value().forEach(report -> lastReports.put(report.partition(), report));
    heard.reset();
    if (stored.size() < requireNonNull(run).checkpoint().partitions()) {
      throw new StreamException(
          "the batch was not read to its end, so its state is incomplete; nothing of it was committed");
    }
  }

  @Override
  public String toString() {
    return operator.toString();
  }
}

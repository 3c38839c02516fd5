package dev.weir.engine.runtime.stream;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.runtime.SharedHadoop;
import java.io.Serializable;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag$;

/** Runs a {@link StateTask} on live state, on the executor that holds it. */
public final class LiveStateRdd extends RDD<InternalRow> {
  /**
   * Where an operator's state is.
   *
   * @param startsEmpty whether the batch before this one left none
   */
  public record Place(
      Broadcast<LiveStates> states,
      SharedHadoop hadoop,
      String folder,
      long batch,
      boolean startsEmpty)
      implements Serializable {}

  private final RDD<byte[]> blocks;
  private final StateTask task;
  private final Place place;
  private final transient Map<Integer, StateTask.Report> lastReports;

  public LiveStateRdd(
      RDD<byte[]> blocks, StateTask task, Place place, Map<Integer, StateTask.Report> lastReports) {
    super(blocks, ClassTag$.MODULE$.apply(InternalRow.class));
    this.blocks = blocks;
    this.task = task;
    this.place = place;
    this.lastReports = lastReports;
  }

  @Override
  public Partition[] getPartitions() {
    return blocks.partitions();
  }

  @Override
  public Seq<String> getPreferredLocations(Partition partition) {
    return seq(
        Stream.ofNullable(lastReports.get(partition.index()))
            .map(StateTask.Report::location)
            .toList());
  }

  @Override
  public scala.collection.Iterator<InternalRow> compute(Partition partition, TaskContext context) {
    String folder = place.folder + "/" + partition.index();
    Backing backing =
        new LiveBacking(
            place.states.value(),
            folder,
            new StateFiles(folder, place.hadoop.get()),
            place.batch,
            place.startsEmpty,
            task.operator());
    return task.run(partition.index(), backing, blocks.iterator(partition, context));
  }
}

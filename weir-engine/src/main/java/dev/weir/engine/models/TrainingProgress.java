package dev.weir.engine.models;

import dev.weir.engine.core.Caller;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** Tells the user, as each of Spark's tasks ends, how far a training has come. */
final class TrainingProgress extends SparkListener implements AutoCloseable {
  private static final String JOB_GROUP = "spark.jobGroup.id";

  private final SparkContext context;
  private final Caller caller;
  private final String group;
  private String activity = "";
  private int passes;
  private int stage = -1;
  private int tasks;
  private int ended;

  TrainingProgress(SparkSession spark, Caller caller) {
    this.context = spark.sparkContext();
    this.caller = caller;
    this.group = context.getLocalProperty(JOB_GROUP);
    context.addSparkListener(this);
  }

  synchronized void begin(String next) {
    activity = next;
    passes = 0;
    stage = -1;
    caller.working(next);
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted event) {
    if (event.properties() != null && group.equals(event.properties().getProperty(JOB_GROUP))) {
      passes++;
      stage = event.stageInfo().stageId();
      tasks = event.stageInfo().numTasks();
      ended = 0;
      report();
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    if (event.stageId() == stage) {
      ended++;
      report();
    }
  }

  /** Events arrive late, and may do so after the end. */
  private void report() {
    if (!activity.isEmpty()) {
      caller.working("%s: step %d, %d of %d tasks".formatted(activity, passes, ended, tasks));
    }
  }

  @Override
  public void close() {
    context.removeSparkListener(this);
    begin("");
  }
}

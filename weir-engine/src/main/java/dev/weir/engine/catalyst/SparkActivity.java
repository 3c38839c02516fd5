package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.runtime.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.spark.JobExecutionStatus;
import org.apache.spark.SparkContext;
import org.apache.spark.status.api.v1.ExecutorSummary;
import org.apache.spark.status.api.v1.JobData;

/** What Spark is doing, from its own records. */
public final class SparkActivity {
  /** One of Spark's jobs. Times are in milliseconds; an unfinished job has no completion time. */
  public record SparkJob(
      int jobId,
      long submissionTime,
      long completionTime,
      int numTasks,
      int numActiveTasks,
      int numCompletedTasks,
      int numSkippedTasks,
      int numFailedTasks,
      long duration,
      String status) {}

  /** Sums over the executors. Memory is that for cached tables, in bytes. */
  public record Resources(
      int totalCores,
      int activeTasks,
      int failedTasks,
      int completedTasks,
      int totalTasks,
      long totalUsedMemory,
      long totalMemory) {}

  private final SparkContext context;

  public SparkActivity(SparkContext context) {
    this.context = context;
  }

  public boolean isAlive() {
    return !context.isStopped();
  }

  /**
   * Tells whether it is on a cluster that has given it no executor. The driver is listed as one.
   */
  public boolean lacksExecutors() {
    return !context.isLocal() && isAlive() && context.statusStore().executorList(true).size() <= 1;
  }

  public List<SparkJob> jobsOf(String group) {
    return jobsOf(group, List.of(JobExecutionStatus.values()));
  }

  public List<SparkJob> runningJobsOf(String group) {
    return jobsOf(group, List.of(JobExecutionStatus.RUNNING));
  }

  private List<SparkJob> jobsOf(String group, List<JobExecutionStatus> states) {
    return list(context.statusStore().jobsList(states)).stream()
        .filter(job -> job.jobGroup().contains(group))
        .map(SparkActivity::describe)
        .toList();
  }

  private static SparkJob describe(JobData job) {
    long now = System.currentTimeMillis();
    long start =
        Scala.optional(job.submissionTime())
            .map(time -> time.toInstant().toEpochMilli())
            .orElse(now);
    Optional<Long> end =
        Scala.optional(job.completionTime()).map(time -> time.toInstant().toEpochMilli());
    return new SparkJob(
        job.jobId(),
        start,
        end.orElse(0L),
        job.numTasks(),
        job.numActiveTasks(),
        job.numCompletedTasks(),
        job.numSkippedTasks(),
        job.numFailedTasks(),
        end.orElse(now) - start,
        job.status().name());
  }

  public Resources resources() {
    List<ExecutorSummary> executors = list(context.statusStore().executorList(true));
    ToIntFunction<ToIntFunction<ExecutorSummary>> sum =
        each -> executors.stream().mapToInt(each).sum();
    return new Resources(
        context.isLocal()
            ? context.defaultParallelism()
            : sum.applyAsInt(ExecutorSummary::totalCores),
        sum.applyAsInt(ExecutorSummary::activeTasks),
        sum.applyAsInt(ExecutorSummary::failedTasks),
        sum.applyAsInt(ExecutorSummary::completedTasks),
        sum.applyAsInt(ExecutorSummary::totalTasks),
        executors.stream().mapToLong(ExecutorSummary::memoryUsed).sum(),
        executors.stream().mapToLong(ExecutorSummary::maxMemory).sum());
  }
}

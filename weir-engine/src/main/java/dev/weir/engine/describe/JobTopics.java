package dev.weir.engine.describe;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import dev.weir.engine.catalyst.SparkActivity;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** What {@code !show} tells of the work that is going on. */
final class JobTopics {
  private static final String SPARK_JOBS =
      """
      groupId string, activeJobsNum int, completedJobsNum int, failedJobsNum int,
      activeJobs array<struct<jobId: int, submissionTime: bigint, completionTime: bigint, numTasks: int,
        numActiveTasks: int, numCompletedTasks: int, numSkippedTasks: int, numFailedTasks: int, duration: bigint>>
      """;
  private static final String RESOURCES =
      """
      totalCores int, activeTasks int, failedTasks int, completedTasks int, totalTasks int,
      totalUsedMemory bigint, totalMemory bigint
      """;

  private JobTopics() {}

  static Step jobs(Topic.Question asked) {
    return Step.of(workspace -> Optional.of(Job.table(workspace, all(workspace, asked).toList())));
  }

  static Step job(Topic.Question asked) {
    return Step.of(
        workspace -> Optional.of(Job.table(workspace, named(workspace, asked).toList())));
  }

  static Step sparkJobs(Topic.Question asked) {
    return rows(
        SPARK_JOBS,
        workspace ->
            named(workspace, asked)
                .limit(1)
                .map(job -> summary(job.id(), workspace.sql().activity().jobsOf(job.id())))
                .toList());
  }

  private static Row summary(String group, List<SparkActivity.SparkJob> jobs) {
    Multiset<String> states =
        HashMultiset.create(jobs.stream().map(SparkActivity.SparkJob::status).toList());
    return RowFactory.create(
        group,
        states.count("RUNNING"),
        states.count("SUCCEEDED"),
        states.count("FAILED"),
        jobs.stream()
            .filter(job -> job.status().equals("RUNNING"))
            .map(job ->
                RowFactory.create(
                    job.jobId(),
                    job.submissionTime(),
                    job.completionTime(),
                    job.numTasks(),
                    job.numActiveTasks(),
                    job.numCompletedTasks(),
                    job.numSkippedTasks(),
                    job.numFailedTasks(),
                    job.duration()))
            .toArray(Row[]::new));
  }

  static Step resources(Topic.Question asked) {
    return rows(
        RESOURCES,
        workspace -> {
          SparkActivity.Resources now = workspace.sql().activity().resources();
          return List.of(
              RowFactory.create(
                  now.totalCores(),
                  now.activeTasks(),
                  now.failedTasks(),
                  now.completedTasks(),
                  now.totalTasks(),
                  now.totalUsedMemory(),
                  now.totalMemory()));
        });
  }

  static Step log(Topic.Question asked) {
    Long offset = Longs.tryParse(asked.name());
    if (offset == null) {
      throw new ScriptException(
          asked.place(), "a log is read from an offset, such as 0, or -1 for its end");
    }
    return rows(
        "offset bigint, value array<string>",
        workspace -> {
          Host.LogPage page = asked.caller().host().log(offset);
          return List.of(RowFactory.create(page.next(), page.lines().toArray(String[]::new)));
        });
  }

  static Step progress(Topic.Question asked) {
    return Step.of(workspace -> {
      RunningStream stream =
          workspace.streams().andThoseOf(asked.caller().host()).stream()
              .filter(each -> each.job().isCalled(asked.name()))
              .findFirst()
              .orElseThrow(() ->
                  new ScriptException(asked.place(), workspace.streams().whyUnknown(asked.name())));
      return Optional.of(
          workspace.textTable(
              List.of("value"), stream.run().recentProgress().stream().map(List::of).toList()));
    });
  }

  private static Stream<Job> all(Workspace workspace, Topic.Question asked) {
    Host host = asked.caller().host();
    return Stream.concat(
        host.scripts().stream(),
        workspace.streams().andThoseOf(host).stream().map(RunningStream::job));
  }

  private static Stream<Job> named(Workspace workspace, Topic.Question asked) {
    return all(workspace, asked).filter(job -> job.isCalled(asked.name()));
  }

  private static Step rows(String columns, Function<Workspace, List<Row>> rows) {
    return Step.of(workspace ->
        Optional.of(
            workspace.spark().createDataFrame(rows.apply(workspace), StructType.fromDDL(columns))));
  }
}

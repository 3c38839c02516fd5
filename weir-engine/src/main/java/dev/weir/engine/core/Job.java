package dev.weir.engine.core;

import com.google.common.collect.ImmutableMap;
import dev.weir.lang.errors.Secrets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** A script or a stream, in the row that Byzer's clients expect from a save and in job lists. */
public record Job(
    String owner,
    String type,
    String name,
    String content,
    String id,
    Steps steps,
    Instant started,
    long timeoutMillis) {
  private static final String COLUMNS =
      """
      owner string, jobType string, jobName string, jobContent string, groupId string,
      progress struct<totalJob: bigint, currentJobIndex: bigint, script: string>, startTime bigint, timeout bigint
      """;
  private static final long NO_TIMEOUT = -1;

  /** Which of its working statements a script has reached, counted from 1. */
  public record Steps(long total, long current, String statement) {
    public static final Steps NONE = new Steps(0, 0, "");
  }

  /** Returns one that starts now, and has no timeout. */
  public static Job starting(String owner, String type, String name, String content, String id) {
    return new Job(owner, type, name, content, id, Steps.NONE, Instant.now(), NO_TIMEOUT);
  }

  /** Returns it as far as it has come, without the secrets in its text. */
  public Job shownAt(Steps reached, Secrets secrets) {
    return new Job(owner, type, name, secrets.mask(content), id, reached, started, timeoutMillis);
  }

  public boolean isCalled(String nameOrId) {
    return name.equals(nameOrId) || id.equals(nameOrId);
  }

  public static Dataset<Row> table(Workspace workspace, List<Job> jobs) {
    return workspace
        .spark()
        .createDataFrame(jobs.stream().map(Job::row).toList(), StructType.fromDDL(COLUMNS));
  }

  /** Returns it with the names that Byzer's clients read. */
  public Map<String, Object> asJson() {
    return ImmutableMap.of(
        "owner",
        owner,
        "jobType",
        type,
        "jobName",
        name,
        "jobContent",
        content,
        "groupId",
        id,
        "progress",
        ImmutableMap.of(
            "totalJob", steps.total, "currentJobIndex", steps.current, "script", steps.statement),
        "startTime",
        started.toEpochMilli(),
        "timeout",
        timeoutMillis);
  }

  private Row row() {
    return RowFactory.create(
        owner,
        type,
        name,
        content,
        id,
        RowFactory.create(steps.total, steps.current, steps.statement),
        started.toEpochMilli(),
        timeoutMillis);
  }
}

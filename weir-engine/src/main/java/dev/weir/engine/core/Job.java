package dev.weir.engine.core;

import java.time.Instant;
import java.util.List;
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
    Saves saves,
    Instant started) {
  private static final String COLUMNS =
      """
      owner string, jobType string, jobName string, jobContent string, groupId string,
      progress struct<totalJob: bigint, currentJobIndex: bigint, script: string>, startTime bigint, timeout bigint
      """;
  private static final long NO_TIMEOUT = -1;

  /** Which of its saves a script has reached, counted from 1. */
  public record Saves(long total, long current, String statement) {
    public static final Saves NONE = new Saves(0, 0, "");
  }

  public static Dataset<Row> table(Workspace workspace, List<Job> jobs) {
    return workspace
        .spark()
        .createDataFrame(jobs.stream().map(Job::row).toList(), StructType.fromDDL(COLUMNS));
  }

  private Row row() {
    return RowFactory.create(
        owner,
        type,
        name,
        content,
        id,
        RowFactory.create(saves.total, saves.current, saves.statement),
        started.toEpochMilli(),
        NO_TIMEOUT);
  }
}

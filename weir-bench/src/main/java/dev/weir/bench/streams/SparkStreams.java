package dev.weir.bench.streams;

import dev.weir.bench.SparkContender;
import dev.weir.bench.Timing;
import dev.weir.bench.functions.SparkAggregators;
import dev.weir.bench.functions.UnmergedMean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** Spark Structured Streaming, with one state partition a core and its state on the heap. */
final class SparkStreams {
  private SparkStreams() {}

  public static void main(String[] arguments) throws Exception {
    Scale scale = Scale.ofThisJvm();
    try (SparkSession spark = SparkContender.start()) {
      for (Job job : Job.matching(arguments[0], scale)) {
        // An Aggregator always has a merge.
        if (job.function() != UnmergedMean.class) {
          job.measure(scale, () -> run(tuned(spark.newSession(), job), job)).print();
        }
      }
    }
  }

  /** Gives Spark the settings of its own that Weir's streams have. */
  private static SparkSession tuned(SparkSession spark, Job job) {
    RuntimeConfig settings = spark.conf();
    settings.set("spark.sql.shuffle.partitions", spark.sparkContext().defaultParallelism());
    settings.set("spark.sql.constraintPropagation.enabled", false);
    settings.set("spark.sql.ui.explainMode", "simple");
    settings.set("spark.sql.debug.maxToStringFields", 1);
    settings.set("spark.sql.streaming.checkpoint.fileChecksum.enabled", false);
    settings.set(
        "spark.sql.streaming.checkpointFileManagerClass",
        "org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager");
    spark.udf().register("f", SparkAggregators.like(job.function()));
    return spark;
  }

  private static Timing run(SparkSession spark, Job job) throws Exception {
    BatchClock clock = new BatchClock();
    Dataset<Row> answer = new SparkScript(spark, job).answer();
    if (job.kind() == Job.Kind.BATCH) {
      Checksum checksum = SparkRows.checksum(answer);
      return new Timing(job.name(), clock.millis(job), checksum.toString());
    }
    boolean appends = job.kind() == Job.Kind.WINDOWS;
    Checksum checksum = new Checksum();
    List<long[]> updates = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> sink =
        (rows, batch) -> {
          if (appends) {
            checksum.addAll(SparkRows.checksum(rows));
          } else {
            updates.addAll(SparkRows.keyedHashes(rows));
          }
          clock.batchEnded();
        };
    try (Scratch checkpoint = Scratch.create()) {
      answer
          .writeStream()
          .outputMode(appends ? "append" : "update")
          .option("checkpointLocation", checkpoint.folder().toString())
          .trigger(Trigger.AvailableNow())
          .foreachBatch(sink)
          .start()
          .awaitTermination();
      long millis = clock.millis(job);
      return new Timing(
          job.name(), millis, (appends ? checksum : latestOfEachKey(updates)).toString());
    }
  }

  /** Spark retracts nothing, so its final table is worked out once the clock has stopped. */
  private static Checksum latestOfEachKey(List<long[]> updates) {
    Map<Long, Long> latest = new HashMap<>();
    for (long[] hashes : updates) {
      for (int index = 0; index < hashes.length; index += 2) {
        latest.put(hashes[index], hashes[index + 1]);
      }
    }
    Checksum checksum = new Checksum();
    latest.values().forEach(checksum::add);
    return checksum;
  }
}

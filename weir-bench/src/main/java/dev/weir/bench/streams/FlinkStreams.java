package dev.weir.bench.streams;

import com.google.common.base.Splitter;
import dev.weir.bench.Timing;
import dev.weir.bench.flink.BenchConnector;
import dev.weir.bench.flink.HashingSink;
import dev.weir.bench.functions.UnmergedMean;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Flink SQL, tuned for throughput. It takes no checkpoints, and its time is that of the job alone,
 * without planning or the start of its cluster.
 */
final class FlinkStreams {
  private FlinkStreams() {}

  public static void main(String[] arguments) throws Exception {
    Scale scale = Scale.ofThisJvm();
    for (Job job : Job.matching(arguments[0], scale)) {
      if (job.kind() != Job.Kind.SMALL_BATCHES) {
        fasterPlan(job, scale).print();
      }
    }
    // Flink leaves threads behind.
    System.exit(0);
  }

  /** A local phase costs more than it saves where keys rarely repeat, so both plans are timed. */
  private static Timing fasterPlan(Job job, Scale scale) throws Exception {
    Timing single = job.measure(scale, () -> run(job, scale, "ONE_PHASE"));
    if (job.function() == UnmergedMean.class) {
      return single;
    }
    Timing two = job.measure(scale, () -> run(job, scale, "TWO_PHASE"));
    return two.millis() < single.millis() ? two : single;
  }

  private static Timing run(Job job, Scale scale, String phases) throws Exception {
    TableEnvironment tables =
        TableEnvironment.create(Configuration.fromMap(settings(job, scale, phases)));
    tables.createTemporarySystemFunction("f", job.function());
    Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .split(job.text("flink.sql"))
        .forEach(tables::executeSql);
    JobExecutionResult result =
        tables
            .from("answer")
            .executeInsert(TableDescriptor.forConnector(BenchConnector.NAME).build())
            .getJobClient()
            .orElseThrow()
            .getJobExecutionResult()
            .get();
    return new Timing(
        job.name(), result.getNetRuntime(), HashingSink.checksumOf(result).toString());
  }

  private static Map<String, String> settings(Job job, Scale scale, String phases) {
    int cores = Runtime.getRuntime().availableProcessors();
    Map<String, String> settings = new HashMap<>();
    settings.put("execution.runtime-mode", job.kind() == Job.Kind.BATCH ? "batch" : "streaming");
    settings.put("execution.batch.adaptive.auto-parallelism.enabled", "false");
    settings.put("parallelism.default", Integer.toString(cores));
    settings.put("pipeline.object-reuse", "true");
    settings.put("state.backend.type", "hashmap");
    settings.put("rest.bind-address", "127.0.0.1");
    // Windows and sorts buffer their rows here, outside the heap.
    settings.put("taskmanager.memory.managed.size", "2g");
    settings.put("table.exec.mini-batch.enabled", "true");
    // The size holds for each subtask. The latency is long enough never to cut a batch short; for
    // windows it counts in event time, and is then about a batch's span.
    settings.put("table.exec.mini-batch.size", Long.toString(scale.eventsPerBatch() / cores));
    settings.put(
        "table.exec.mini-batch.allow-latency",
        (job.kind() == Job.Kind.WINDOWS ? scale.eventsPerBatch() : 86_400_000) + " ms");
    settings.put("table.optimizer.agg-phase-strategy", phases);
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("flink."))
        .forEach(name -> settings.put(name.substring("flink.".length()), System.getProperty(name)));
    return settings;
  }
}

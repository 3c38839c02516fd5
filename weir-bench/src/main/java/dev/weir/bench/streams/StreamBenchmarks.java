package dev.weir.bench.streams;

import com.google.common.base.Preconditions;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.weir.bench.Jvm;
import dev.weir.bench.Timing;
import dev.weir.bench.events.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Runs the jobs over JSON events on each engine, and fails unless their final tables agree. */
public final class StreamBenchmarks {
  private enum Contender {
    WEIR,
    FLINK,
    SPARK,
    DUCKDB
  }

  @Option(
      names = "--events",
      description = "For streams: the events in a job; 10 million by default.")
  private long events = 10_000_000;

  @Option(
      names = "--batches",
      description = "For streams: the batches that they come in; 10 by default.")
  private int batches = 10;

  @Option(names = "--runs", description = "For streams: the timed runs; 3 by default.")
  private int runs = 3;

  @Option(
      names = "--engines",
      split = ",",
      description = "For streams: some of ${COMPLETION-CANDIDATES}.")
  private Set<Contender> engines = EnumSet.allOf(Contender.class);

  @Option(
      names = "--jvm",
      description =
          "For streams: an option for each engine's JVM. -Dflink.KEY=VALUE changes a setting of Flink's.")
  private List<String> jvmOptions = new ArrayList<>();

  public void run(String pattern) throws IOException, InterruptedException {
    Preconditions.checkArgument(
        batches > 0 && Input.EQUAL_PARTS % batches == 0,
        "--batches must divide %s",
        Input.EQUAL_PARTS);
    Scale scale = new Scale(events, batches, runs);
    List<Job> jobs = Job.matching(pattern, scale);
    if (!jobs.isEmpty()) {
      compare(jobs, pattern, scale);
    }
    if (Pattern.compile(pattern).matcher(EndlessWindows.NAME).find()) {
      Jvm.run(options("2g", scale), EndlessWindows.class).forEach(IO::println);
    }
    if (Pattern.compile(pattern).matcher(LiveKeys.NAME).find()) {
      Jvm.run(options("2g", scale), LiveKeys.class).forEach(IO::println);
    }
  }

  private void compare(List<Job> jobs, String pattern, Scale scale)
      throws IOException, InterruptedException {
    for (Job job : jobs) {
      job.input().make();
    }
    Table<String, Contender, Timing> timings = HashBasedTable.create();
    for (Contender engine : engines) {
      System.err.println(engine);
      linesOf(engine, options("8g", scale), pattern).stream()
          .map(Timing::parse)
          .forEach(timing -> timings.put(timing.workload(), engine, timing));
    }
    IO.println("| Work | Weir, ms | Flink, ms | Spark, ms | Faster peer / Weir | DuckDB, ms |");
    IO.println("|---|---|---|---|---|---|");
    jobs.forEach(job -> print(job, timings.row(job.name())));
    for (Map<Contender, Timing> ofJob : timings.rowMap().values()) {
      Preconditions.checkState(
          ofJob.values().stream().map(Timing::answer).distinct().count() == 1,
          "the answers differ: %s",
          ofJob);
    }
  }

  private static List<String> linesOf(Contender engine, List<String> options, String pattern)
      throws IOException, InterruptedException {
    return switch (engine) {
      case WEIR -> Jvm.run(options, WeirStreams.class, pattern);
      case FLINK -> Jvm.runWithFlink(options, FlinkStreams.class, pattern);
      case SPARK -> Jvm.run(options, SparkStreams.class, pattern);
      case DUCKDB -> Jvm.run(options, DuckQueries.class, pattern);
    };
  }

  private List<String> options(String heap, Scale scale) {
    return Stream.of(
            List.of("-Xms" + heap, "-Xmx" + heap, "-Duser.timezone=UTC"),
            scale.asOptions(),
            jvmOptions)
        .flatMap(List::stream)
        .toList();
  }

  private static void print(Job job, Map<Contender, Timing> timings) {
    Timing weir = timings.get(Contender.WEIR);
    Timing flink = timings.get(Contender.FLINK);
    Timing spark = timings.get(Contender.SPARK);
    String ratio =
        weir == null
            ? ""
            : Stream.of(flink, spark)
                .filter(Objects::nonNull)
                .map(Timing::millis)
                .min(Long::compare)
                .map(peer -> String.format(Locale.ROOT, "%.2f", (double) peer / weir.millis()))
                .orElse("");
    String limit = job.kind() == Job.Kind.SMALL_BATCHES ? "" : cell(timings.get(Contender.DUCKDB));
    System.out.printf(
        "| %s | %s | %s | %s | %s | %s |%n",
        job.name(), cell(weir), cell(flink), cell(spark), ratio, limit);
  }

  private static String cell(@Nullable Timing timing) {
    return timing == null ? "" : Long.toString(timing.millis());
  }
}

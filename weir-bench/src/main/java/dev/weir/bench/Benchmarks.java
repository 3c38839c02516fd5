package dev.weir.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.bench.databases.DatabaseBenchmarks;
import dev.weir.bench.files.FileBenchmarks;
import dev.weir.bench.models.ModelBenchmarks;
import dev.weir.bench.python.PythonBenchmarks;
import dev.weir.bench.server.ServerBenchmarks;
import dev.weir.bench.streams.StreamBenchmarks;
import dev.weir.bench.tables.TableBenchmarks;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs each engine in a JVM of its own, checks that their answers agree, and prints the ratios. */
@Command(name = "weir-bench", mixinStandardHelpOptions = true)
public final class Benchmarks implements Callable<Integer> {

  @Parameters(
      arity = "0..1",
      paramLabel = "PATTERN",
      description =
          "Picks benchmarks by name; all by default. Some start with databases:, events:, files:, models:, python:, server: or tables:.")
  private String pattern = ".*";

  @Mixin private StreamBenchmarks streams = new StreamBenchmarks();

  @Mixin private TpchBenchmarks tpch = new TpchBenchmarks();

  private Benchmarks() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    List<Workload> workloads = Workload.matching(pattern);
    if (!workloads.isEmpty()) {
      Jvm.run(List.of(), Readings.class);
      compare(workloads, pattern);
    }
    if (Pattern.compile(pattern).matcher("memory").find()) {
      Jvm.run(List.of("-Xmx1g"), ManyKeys.class).forEach(System.out::println);
    }
    if (Pattern.compile(pattern).matcher("check").find()) {
      CheckTime.measure();
    }
    tpch.run(pattern);
    FileBenchmarks.run(pattern);
    ModelBenchmarks.run(pattern);
    PythonBenchmarks.run(pattern);
    TableBenchmarks.run(pattern);
    DatabaseBenchmarks.run(pattern);
    ServerBenchmarks.run(pattern);
    streams.run(pattern);
    return 0;
  }

  private static void compare(List<Workload> workloads, String pattern) throws Exception {
    Map<String, List<Timing>> weir = timings(WeirContender.class, pattern);
    Map<String, List<Timing>> spark = timings(SparkContender.class, pattern);
    Map<String, List<Timing>> duck = timings(DuckContender.class, pattern);
    System.out.println("| Work | Weir, ms | Spark, ms | Spark's fastest / Weir | DuckDB, ms |");
    System.out.println("|---|---|---|---|---|");
    for (Workload workload : workloads) {
      List<Timing> ours = requireNonNull(weir.get(workload.name()));
      List<Timing> theirs = requireNonNull(spark.get(workload.name()));
      Timing limit = requireNonNull(duck.get(workload.name())).get(0);
      Stream.concat(ours.stream(), theirs.stream())
          .forEach(timing -> timing.requireAnswerOf(limit));
      long fastest = theirs.stream().mapToLong(Timing::millis).min().orElseThrow();
      String ratios =
          ours.stream()
              .map(timing -> String.format(Locale.ROOT, "%.2f", (double) fastest / timing.millis()))
              .collect(joining(" / "));
      System.out.printf(
          "| %s | %s | %s | %s | %d |%n",
          workload.name(), times(ours), times(theirs), ratios, limit.millis());
    }
  }

  private static Map<String, List<Timing>> timings(Class<?> contender, String pattern)
      throws Exception {
    return Jvm.run(List.of("-Xmx8g"), contender, pattern).stream()
        .map(Timing::parse)
        .collect(Collectors.groupingBy(Timing::workload));
  }

  private static String times(List<Timing> timings) {
    return timings.stream().map(timing -> Long.toString(timing.millis())).collect(joining(" / "));
  }
}

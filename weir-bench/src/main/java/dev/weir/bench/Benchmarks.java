package dev.weir.bench;

import dev.weir.bench.breadth.BreadthBenchmarks;
import dev.weir.bench.databases.DatabaseBenchmarks;
import dev.weir.bench.files.FileBenchmarks;
import dev.weir.bench.models.ModelBenchmarks;
import dev.weir.bench.python.PythonBenchmarks;
import dev.weir.bench.server.ServerBenchmarks;
import dev.weir.bench.streams.StreamBenchmarks;
import dev.weir.bench.tables.TableBenchmarks;
import dev.weir.bench.tpch.TpchBenchmarks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each engine in a JVM of its own, checks that their answers agree, and prints the ratios. */
@Command(name = "weir-bench", mixinStandardHelpOptions = true)
public final class Benchmarks implements Callable<Integer> {

  private static final String TARGETS =
      "function: |aggregate: |tpch: |files: .*inferred$|start: .*result";

  @Parameters(
      arity = "0..1",
      paramLabel = "PATTERN",
      description =
          "Picks benchmarks by name; all by default. They start with aggregate:, breadth:, databases:, events:, files:, function:, memory:, models:, python:, server:, sql:, start:, tables: or tpch:. The word targets picks those of the chart.")
  private String names = ".*";

  @Option(
      names = "--chart",
      paramLabel = "PNG",
      description = "Draws the latest result of each of the targets.")
  private Optional<Path> chart = Optional.empty();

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
    String pattern = names.equals("targets") ? TARGETS : names;
    List<Comparison> drawn = new ArrayList<>(QueryBenchmarks.run(pattern));
    if (Pattern.compile(pattern).matcher("memory: 20M keys").find()) {
      Jvm.run(List.of("-Xmx1g"), ManyKeys.class).forEach(IO::println);
    }
    drawn.addAll(tpch.run(pattern));
    drawn.addAll(FileBenchmarks.run(pattern));
    drawn.addAll(StartTimes.run(pattern));
    Comparison.remember(drawn);
    if (chart.isPresent()) {
      Chart.write(Comparison.latest(TARGETS), chart.get());
    }
    BreadthBenchmarks.run(pattern);
    ModelBenchmarks.run(pattern);
    PythonBenchmarks.run(pattern);
    TableBenchmarks.run(pattern);
    DatabaseBenchmarks.run(pattern);
    ServerBenchmarks.run(pattern);
    streams.run(pattern);
    return 0;
  }
}

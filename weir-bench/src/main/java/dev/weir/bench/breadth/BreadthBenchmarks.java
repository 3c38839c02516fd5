package dev.weir.bench.breadth;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.weir.bench.Jvm;
import dev.weir.bench.Timing;
import dev.weir.bench.server.RunningServer;
import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.lang.results.JsonLinesPrinter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Each feature through each interface at three sizes, to show what is slow and how cost grows. */
public final class BreadthBenchmarks {
  private static final List<Integer> SIZES = List.of(1000, 100_000, 1_000_000);
  private static final Pattern ANSWER = Pattern.compile("\"answer\":([^}]+)");

  /** Runs a script in a home folder, and returns its result as JSON. */
  private interface Way {
    String run(String script, Path home) throws Exception;
  }

  private BreadthBenchmarks() {}

  public static void run(String pattern) throws Exception {
    List<Feature> features = Feature.matching(pattern);
    if (features.isEmpty()) {
      return;
    }
    try (Engine engine = Engine.local();
        RunningServer server = new RunningServer(Jvm.workFolder().resolve("breadth/server"))) {
      Way java = (script, home) -> inSession(engine, script, home);
      Way http =
          (script, home) ->
              server.post("run/script", "sql", script, "defaultPathPrefix", home.toString());
      for (int rows : SIZES) {
        java.run(
            """
            select id, pmod(xxhash64(id, 11), %1$d div 20) as customer, concat('city ', pmod(xxhash64(id, 12), 40)) as city,
              int(pmod(xxhash64(id, 13), 1000)) as amount, timestamp_seconds(1700000000 + id div 2) as placed,
              concat('item ', pmod(xxhash64(id, 14), 5000), repeat(' and more', int(id %% 3))) as remark
            from range(0, %1$d, 1, 8) as made;
            save overwrite made as parquet.`orders`;
            """
                .formatted(rows),
            home(rows));
      }
      IO.println("| Feature | Java, ms | HTTP, ms | Command line, ms |\n|---|---|---|---|");
      for (Feature feature : features) {
        List<Timing> inJava = timings(feature, java, true);
        System.out.printf(
            "| %s | %s | %s | %s |%n",
            feature.name(),
            cell(inJava, inJava),
            cell(timings(feature, http, true), inJava),
            cell(timings(feature, BreadthBenchmarks::asProcess, false), inJava));
      }
    }
  }

  private static Path home(int rows) {
    return Jvm.workFolder().resolve("breadth/" + rows);
  }

  private static List<Timing> timings(Feature feature, Way way, boolean staysWarm)
      throws Exception {
    if (staysWarm) {
      way.run(feature.script(SIZES.get(1)), home(SIZES.get(1)));
    }
    List<Timing> timings = new ArrayList<>();
    for (int rows : SIZES) {
      timings.add(
          Timing.of(
              feature.name(),
              () ->
                  ANSWER
                      .matcher(way.run(feature.script(rows), home(rows)))
                      .results()
                      .findFirst()
                      .orElseThrow()
                      .group(1)));
    }
    return timings;
  }

  private static String cell(List<Timing> timings, List<Timing> reference) {
    Streams.forEachPair(timings.stream(), reference.stream(), Timing::requireAnswerOf);
    return timings.stream().map(timing -> Long.toString(timing.millis())).collect(joining(" / "));
  }

  private static String inSession(Engine engine, String script, Path home) throws IOException {
    try (Session session = engine.openSession("bench", Optional.of(home.toString()))) {
      StringWriter out = new StringWriter();
      session.run(Request.of("benchmark", script), new JsonLinesPrinter(out));
      return out.toString();
    }
  }

  private static String asProcess(String script, Path home)
      throws IOException, InterruptedException {
    Path file = Files.writeString(home.resolve("script.byzer"), script);
    return String.join(
        "", Jvm.weir("run", file.toString(), "--home", home.toString(), "--format", "jsonl"));
  }
}

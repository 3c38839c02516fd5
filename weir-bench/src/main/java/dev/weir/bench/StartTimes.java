package dev.weir.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times whole processes of {@code weir} beside the start of plain Spark. */
public final class StartTimes {
  private static final int STATEMENTS = 1000;
  private static final int RUNS = 7;
  private static final String WITH_SCALA =
      """
      register ScriptUDF.`` as gross where code='def apply(net: Double) = BigDecimal(net * 1.19).setScale(2, BigDecimal.RoundingMode.UP).toDouble';
      select gross(id) as price from range(3);
      """;

  private StartTimes() {}

  /** Starts plain Spark, and gives a first result. */
  public static void main(String[] arguments) {
    SparkContender.start().sql("select 1").collectAsList();
    // Stopping is no part of starting.
    Runtime.getRuntime().halt(0);
  }

  private record Start(String name, String command, String script) {}

  static List<Comparison> run(String pattern) throws Exception {
    List<Start> starts =
        Stream.of(
                new Start("start: first result", "run", "select 1 as a;"),
                new Start("start: result of a Scala function, second run", "run", WITH_SCALA),
                new Start(
                    "start: check of 1,000 statements",
                    "check",
                    IntStream.range(0, STATEMENTS / 4)
                        .mapToObj(StartTimes::fourStatements)
                        .collect(joining())))
            .filter(start -> Pattern.compile(pattern).matcher(start.name).find())
            .toList();
    if (starts.isEmpty()) {
      return List.of();
    }
    Path file = Jvm.workFolder().resolve("start.byzer");
    long spark = ofSparksStart();
    List<Comparison> rows = new ArrayList<>();
    for (Start start : starts) {
      Files.writeString(file, start.script);
      // The first run builds Weir if need be, and compiles the functions.
      Jvm.weir(start.command, file.toString());
      rows.add(
          new Comparison(
              start.name,
              median(() -> Jvm.weir(start.command, file.toString())),
              spark,
              OptionalLong.empty()));
    }
    Comparison.print(rows);
    return List.copyOf(rows);
  }

  public static long ofSparksStart() throws Exception {
    return median(() -> Jvm.run(List.of(), StartTimes.class));
  }

  private static String fourStatements(int number) {
    return """
    set limit_%1$d="%1$d";
    load csv.`in/${date.toString("yyyyMMdd")}/%1$d` where header="true" as raw_%1$d;
    select r.region, count(*) as orders, sum(case when r.amount > ${limit_%1$d} then r.amount else 0 end) as large
    from raw_%1$d r join regions g on g.id = r.region where r.day >= '${yesterday}' group by r.region as totals_%1$d;
    save overwrite totals_%1$d as parquet.`out/%1$d`;
    """
        .formatted(number);
  }

  private static long median(Callable<?> process) throws Exception {
    long[] millis = new long[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      process.call();
      millis[run] = Duration.ofNanos(System.nanoTime() - start).toMillis();
    }
    Arrays.sort(millis);
    return millis[RUNS / 2];
  }
}

package dev.weir.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/**
 * Times {@code weir check} on a long script beside the start of plain Spark, both as whole
 * processes.
 */
public final class CheckTime {
  private static final int STATEMENTS = 1000;
  private static final int RUNS = 5;

  private CheckTime() {}

  /** Starts plain Spark, and gives a first result. */
  public static void main(String[] arguments) {
    SparkContender.start().sql("select 1").collectAsList();
    // Stopping is no part of starting.
    Runtime.getRuntime().halt(0);
  }

  static void measure() throws Exception {
    Path script = Jvm.workFolder().resolve("long.byzer");
    MoreFiles.createParentDirectories(script);
    Files.writeString(
        script,
        IntStream.range(0, STATEMENTS / 4).mapToObj(CheckTime::fourStatements).collect(joining()));
    long check =
        median(
            () ->
                Jvm.run(
                    List.of(
                        Jvm.checkout().resolve("bin/weir").toString(),
                        "check",
                        script.toString())));
    long start = ofSparksStart();
    System.out.printf(
        Locale.ROOT,
        "weir check, %,d statements: %,d ms; Spark's start: %,d ms; ratio %.2f%n",
        STATEMENTS,
        check,
        start,
        (double) check / start);
  }

  public static long ofSparksStart() throws Exception {
    return median(() -> Jvm.run(List.of(), CheckTime.class));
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

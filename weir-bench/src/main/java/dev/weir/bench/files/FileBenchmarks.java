package dev.weir.bench.files;

import dev.weir.bench.Comparison;
import dev.weir.bench.Jvm;
import dev.weir.bench.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Reading and writing each file format, beside Spark, and for CSV and JSON beside DuckDB. */
public final class FileBenchmarks {
  private static final List<String> HEAP = List.of("-Xmx4g");

  private FileBenchmarks() {}

  public static List<Comparison> run(String pattern) throws IOException, InterruptedException {
    List<FileWork> works = FileWork.matching(pattern);
    if (works.isEmpty()) {
      return List.of();
    }
    Jvm.run(HEAP, FileInputs.class, pattern);
    Map<String, Timing> weir = timings(HEAP, WeirFiles.class, pattern);
    if (works.contains(FileWork.WORKBOOK)) {
      weir.putAll(timings(List.of("-Xmx1g"), WeirFiles.InSmallHeap.class, pattern));
    }
    Map<String, Timing> spark = timings(HEAP, SparkFiles.class, pattern);
    Map<String, Timing> duck = timings(HEAP, DuckFiles.class, pattern);
    IO.println(
        "| Work | Rows | Weir, ms | Spark, ms | Spark / Weir | DuckDB, ms |\n|---|---|---|---|---|---|");
    List<Comparison> besideDuck = new ArrayList<>();
    for (FileWork work : works) {
      Timing ours = Objects.requireNonNull(weir.get(work.name()));
      Timing theirs = Objects.requireNonNull(spark.get(work.name()));
      Optional<Timing> limit = Optional.ofNullable(duck.get(work.name()));
      ours.requireAnswerOf(theirs);
      limit.ifPresent(ours::requireAnswerOf);
      limit.ifPresent(timing ->
          besideDuck.add(
              new Comparison(
                  work.name(), ours.millis(), theirs.millis(), OptionalLong.of(timing.millis()))));
      System.out.printf(
          Locale.ROOT,
          "| %s | %,d | %d | %s | %s |%n",
          work.name().substring("files: ".length()),
          work.rows(),
          ours.millis(),
          work.sparkHasIt()
              ? String.format(
                  Locale.ROOT,
                  "%d | %.2f",
                  theirs.millis(),
                  (double) theirs.millis() / ours.millis())
              : " | ",
          limit.map(timing -> String.valueOf(timing.millis())).orElse(""));
    }
    return List.copyOf(besideDuck);
  }

  private static Map<String, Timing> timings(List<String> heap, Class<?> contender, String pattern)
      throws IOException, InterruptedException {
    Map<String, Timing> timings = new HashMap<>();
    Timing.ofJvm(heap, contender, pattern).stream()
        .forEach(timing -> timings.put(timing.workload(), timing));
    return timings;
  }
}

package dev.weir.bench;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** One piece of work on Weir, on Spark and, if it can do it, on DuckDB. Times are in ms. */
public record Comparison(String work, long weir, long spark, OptionalLong duck) {
  public double ratio() {
    return (double) spark / weir;
  }

  public static void print(List<Comparison> rows) {
    IO.println(
        "| Work | Weir, ms | Spark, ms | Spark / Weir | DuckDB, ms |\n|---|---|---|---|---|");
    for (Comparison row : rows) {
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %d | %.2f | %s |%n",
          row.work,
          row.weir,
          row.spark,
          row.ratio(),
          row.duck.isPresent() ? row.duck.getAsLong() : "");
    }
  }

  private static Path file() {
    return Jvm.workFolder().resolve("comparisons.tsv");
  }

  /** Keeps results, so that a chart can be drawn after only some were measured again. */
  static void remember(List<Comparison> rows) throws IOException {
    Files.createDirectories(Jvm.workFolder());
    Files.write(
        file(),
        rows.stream()
            .map(row -> row.work + "\t" + row.weir + "\t" + row.spark + "\t" + row.duck.orElse(0))
            .toList(),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  static List<Comparison> latest(String pattern) throws IOException {
    Map<String, Comparison> latest = new LinkedHashMap<>();
    for (String line : Files.readAllLines(file())) {
      List<String> cells = Splitter.on('\t').splitToList(line);
      long duck = Long.parseLong(cells.get(3));
      latest.put(
          cells.get(0),
          new Comparison(
              cells.get(0),
              Long.parseLong(cells.get(1)),
              Long.parseLong(cells.get(2)),
              duck > 0 ? OptionalLong.of(duck) : OptionalLong.empty()));
    }
    return latest.values().stream()
        .filter(row -> Pattern.compile(pattern).matcher(row.work).find())
        .toList();
  }
}

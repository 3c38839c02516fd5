package dev.weir.bench;
import java.util.OptionalLong;
import java.util.Locale;
import java.util.List;


/** One piece of work on Weir, on Spark and, if it can do it, on DuckDB. Times are in ms. */
public record Comparison(String work, long weir, long spark, OptionalLong duck) {
  public double ratio() {
    return (double) spark / weir;
  }

  public static void print(List<Comparison> rows) {
    System.out.println("| Work | Weir, ms | Spark, ms | Spark / Weir | DuckDB, ms |\n|---|---|---|---|---|");
    for (Comparison row : rows) {
      System.out.printf(Locale.ROOT, "| %s | %d | %d | %.2f | %s |%n", row.work, row.weir, row.spark, row.ratio(), row.duck.isPresent() ? row.duck.getAsLong() : "");
    }
  }
}

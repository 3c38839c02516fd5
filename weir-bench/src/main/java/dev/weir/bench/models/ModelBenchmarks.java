package dev.weir.bench.models;

import dev.weir.bench.Jvm;
import dev.weir.bench.Timing;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Scoring, beside MLlib's {@code transform}. */
public final class ModelBenchmarks {
  private static final List<String> HEAP = List.of("-Xmx8g");

  private ModelBenchmarks() {}

  public static void run(String pattern) throws IOException, InterruptedException {
    if (!Shape.matching(pattern).isEmpty()) {
      Jvm.run(HEAP, Preparation.class, pattern);
      compare(timings(WeirScoring.class, pattern), timings(MllibScoring.class, pattern));
    }
    if (Pattern.compile(pattern).matcher("models: flat heap").find()) {
      String model = "forest, 20 trees";
      Jvm.run(HEAP, Preparation.class, model);
      Jvm.run(List.of("-Xmx1g"), EndlessScoring.class, model).forEach(IO::println);
    }
  }

  private static List<Timing> timings(Class<?> contender, String pattern)
      throws IOException, InterruptedException {
    return Timing.ofJvm(HEAP, contender, pattern);
  }

  /**
   * Each list has two timings a model: from columns, then from stored vectors. Weir's ends with
   * those of reading alone.
   */
  private static void compare(List<Timing> weir, List<Timing> mllib) {
    IO.println("| Model | Weir, ms | MLlib, ms | Ratio |\n|---|---|---|---|");
    for (int at = 0; at < mllib.size(); at += 2) {
      weir.get(at).requireAnswerOf(mllib.get(at));
      weir.get(at + 1).requireAnswerOf(mllib.get(at + 1));
      System.out.printf(
          Locale.ROOT,
          "| %s | %d / %d | %d / %d | %.1f / %.1f |%n",
          weir.get(at).workload(),
          weir.get(at).millis(),
          weir.get(at + 1).millis(),
          mllib.get(at).millis(),
          mllib.get(at + 1).millis(),
          (double) mllib.get(at).millis() / weir.get(at).millis(),
          (double) mllib.get(at + 1).millis() / weir.get(at + 1).millis());
    }
    for (int at = mllib.size(); at < weir.size(); at += 2) {
      System.out.printf(
          "| %s | %d / %d | | |%n",
          weir.get(at).workload(), weir.get(at).millis(), weir.get(at + 1).millis());
    }
  }
}

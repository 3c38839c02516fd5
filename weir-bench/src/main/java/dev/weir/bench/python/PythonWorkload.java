package dev.weir.bench.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.weir.bench.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A sum over the table of what Python gives for each row.
 *
 * @param function its name in {@code python/work.py}: a row function, or one that trains a model
 * @param forms those of PySpark, as {@code pyspark_contender.py} names them
 */
record PythonWorkload(
    String name, String function, boolean isModel, String arguments, List<String> forms) {
  static final List<String> FORMS = List.of("plain", "arrow", "pandas");
  private static final String FEATURES = "a, b, c, d, e, f";

  static List<PythonWorkload> matching(String pattern) {
    return Stream.of(
            new PythonWorkload("python: numeric function", "tariff", false, "a, weight", FORMS),
            new PythonWorkload("python: text function", "site_number", false, "site", FORMS),
            new PythonWorkload("python: logistic regression", "logistic", true, FEATURES, FORMS),
            // Row by row, a forest would take half an hour.
            new PythonWorkload("python: forest", "forest", true, FEATURES, FORMS.subList(1, 3)))
        .filter(workload -> Pattern.compile(pattern).matcher(workload.name).find())
        .toList();
  }

  static Path folder() {
    return Jvm.workFolder().resolve("python");
  }

  static String resource(String file) throws IOException {
    return Resources.toString(Resources.getResource("python/" + file), UTF_8);
  }

  Path model() {
    return folder().resolve(function);
  }

  String query() {
    return "select sum(score(%s)) as answer from facts".formatted(arguments);
  }
}

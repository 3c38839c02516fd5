package dev.weir.bench.models;

import static java.util.stream.Collectors.joining;

import dev.weir.bench.Jvm;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A model to score with, and the rows to score.
 *
 * @param parameters as {@code train} takes them
 * @param label the column that it predicts
 */
record Shape(String name, String algorithm, String parameters, String label, Table table) {
  /** Rows of numbers, kept both as a column each and as one vector. */
  record Table(String name, long rows, int features) {
    Path folder() {
      return Jvm.workFolder().resolve("models").resolve(name);
    }

    List<String> columns() {
      return IntStream.range(0, features).mapToObj(index -> "x" + index).toList();
    }

    String vector() {
      return "vec_dense(array(%s))".formatted(String.join(", ", columns()));
    }

    /** Every feature bears on the labels, through products and noise, so that trees grow full. */
    String query(long count) {
      String values =
          IntStream.range(0, features)
              .mapToObj("pmod(xxhash64(id, %1$d), 2000) / 1000 - 1 as x%1$d"::formatted)
              .collect(joining(", "));
      String signal =
          IntStream.range(0, features)
              .mapToObj(index -> "x%d * (0.5 + x%d)".formatted(index, (index + 1) % features))
              .collect(joining(" + ", "", " + pmod(xxhash64(id, -1), 2000) / 1000 - 1"));
      return """
      select * except (id), double(amount > 0) as label, double(least(4, greatest(0, floor(amount + 2.5)))) as grade, %s as features
      from (select *, %s as amount from (select id, %s from range(0, %d, 1, 4)))
      """
          .formatted(vector(), signal, values, count);
    }
  }

  static final Table WIDE = new Table("wide", 1_000_000, 20);
  static final Table LONG = new Table("long", 10_000_000, 10);

  static List<Shape> matching(String pattern) {
    return Stream.of(
            forest("20 trees of depth 5", 20, 5, "label"),
            forest("100 trees of depth 8", 100, 8, "label"),
            forest("50 trees of depth 14", 50, 14, "label"),
            forest("100 trees of depth 6, 5 classes", 100, 6, "grade"),
            boosted("20 trees of depth 5", "GBTClassifier", 20, 5, "label"),
            boosted("200 trees of depth 3", "GBTClassifier", 200, 3, "label"),
            boosted("100 trees of depth 6, regression", "GBTRegressor", 100, 6, "amount"),
            new Shape("logistic regression", "LogisticRegression", "maxIter='20'", "label", LONG),
            new Shape("linear regression", "LinearRegression", "maxIter='20'", "amount", LONG))
        .filter(shape -> Pattern.compile(pattern).matcher("models: " + shape.name).find())
        .toList();
  }

  private static Shape forest(String name, int trees, int depth, String label) {
    String parameters = "numTrees='%d' and maxDepth='%d'".formatted(trees, depth);
    return new Shape("forest, " + name, "RandomForest", parameters, label, WIDE);
  }

  private static Shape boosted(String name, String algorithm, int trees, int depth, String label) {
    String parameters = "maxIter='%d' and maxDepth='%d'".formatted(trees, depth);
    return new Shape("boosted, " + name, algorithm, parameters, label, WIDE);
  }

  Path folder() {
    return Jvm.workFolder().resolve("models").resolve(name.replaceAll("\\W+", "-"));
  }
}

package dev.weir.bench.breadth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A script that uses one feature on the table {@code orders}, and ends with one number. */
record Feature(String name, IntFunction<String> scriptForRows) {
  /** The largest table gives 1,000 statements. */
  private static final int ROWS_PER_STATEMENT = 1000;

  static List<Feature> matching(String pattern) throws IOException {
    List<Feature> all = new ArrayList<>();
    String text = Resources.toString(Resources.getResource("breadth/features.byzer"), UTF_8);
    for (String section : Splitter.on("-- feature: ").omitEmptyStrings().split(text)) {
      all.add(
          new Feature(
              StringUtils.substringBefore(section, '\n'),
              rows -> StringUtils.substringAfter(section, '\n')));
    }
    all.add(
        new Feature("1, 100 and 1,000 statements", rows -> statements(rows / ROWS_PER_STATEMENT)));
    return all.stream()
        .filter(feature -> Pattern.compile(pattern).matcher("breadth: " + feature.name).find())
        .toList();
  }

  /** Chains of ten tables, as a long pipeline has. */
  private static String statements(int count) {
    StringBuilder script =
        new StringBuilder("select id, amount from orders where id < 1000 as t0;\n");
    for (int number = 1; number < count; number++) {
      script.append(
          "select id, amount + %d as amount from t%d where id > 0 as t%d;\n"
              .formatted(number, number % 10 == 0 ? 0 : number - 1, number));
    }
    return script + "select sum(amount) as answer from t%d;".formatted(count - 1);
  }

  String script(int rows) {
    return "load parquet.`orders` as orders;\n" + scriptForRows.apply(rows);
  }
}

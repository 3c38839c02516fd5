package dev.weir.engine.catalyst.comet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded tables of edge values, and expressions over them. */
final class RandomSql {
  private static final Map<String, List<String>> EDGES = new LinkedHashMap<>();

  static {
    EDGES.put("boolean", List.of("true", "false"));
    EDGES.put("tinyint", List.of("0", "-1", "3", "127", "-128"));
    EDGES.put("int", List.of("0", "1", "-1", "7", "2147483647", "-2147483648"));
    EDGES.put(
        "bigint",
        List.of("0", "-1", "2", "9007199254740993", "9223372036854775807", "-9223372036854775808"));
    EDGES.put("float", List.of("0.0", "-0.0", "0.1", "NaN", "-Infinity", "3.4e38", "16777217"));
    EDGES.put(
        "double",
        List.of(
            "0.0", "-0.0", "0.1", "-2.5", "NaN", "Infinity", "-Infinity", "1.7e308", "4.9e-324"));
    EDGES.put("decimal(10,2)", List.of("0", "0.05", "-0.05", "1.25", "-3", "99999999.99"));
    EDGES.put(
        "decimal(38,10)",
        List.of("0", "0.0000000005", "-1.5", "7", "9999999999999999999999999999.9999999999"));
    EDGES.put(
        "string",
        List.of("", " ", "a", "A", "ab", "a%b", "a_b", "a\\nb", "é", "é", "中文", "😀a", "ａ"));
    EDGES.put(
        "date",
        List.of(
            "1970-01-01", "1969-12-31", "2024-02-29", "1582-10-10", "0001-01-01", "9999-12-31"));
    EDGES.put(
        "timestamp",
        List.of(
            "1970-01-01 00:00:00",
            "1500-01-01 01:02:03.000004",
            "2024-11-03 01:30:00",
            "9999-12-31 00:00:00"));
  }

  static final List<String> TYPES = List.copyOf(EDGES.keySet());
  private static final List<String> NUMBERS = TYPES.subList(1, 8);

  private final Random random;

  RandomSql(long seed) {
    random = new Random(seed);
  }

  /** Has an id, and two columns of each type. */
  static String table(int rows) {
    List<String> columns = new ArrayList<>(List.of("id"));
    EDGES.forEach((type, edges) -> {
      for (int copy = 0; copy < 2; copy++) {
        columns.add(
            "cast(get(array('%s'), int(pmod(xxhash64(id, %d), %d))) as %s) as %s"
                .formatted(
                    String.join("','", edges),
                    columns.size(),
                    edges.size() + 1,
                    type,
                    column(type, copy)));
      }
    });
    return "select %s from range(0, %d, 1, 2)".formatted(String.join(", ", columns), rows);
  }

  static String column(String type, int copy) {
    return type.replaceAll("\\W", "") + "_" + copy;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String expression(int depth) {
    return of(any(TYPES.subList(0, 9)), depth);
  }

  String of(String type, int depth) {
    if (depth == 0) {
      return random.nextInt(4) == 0
          ? "cast('%s' as %s)".formatted(any(EDGES.get(type)), type)
          : column(type, random.nextInt(2));
    }
    String a = of(type, random.nextInt(depth));
    String b = of(type, random.nextInt(depth));
    if (random.nextInt(4) == 0 || type.equals("date") || type.equals("timestamp")) {
      String condition = of("boolean", depth - 1);
      return any(List.of(
              "if(%3$s, %1$s, %2$s)",
              "case when %3$s then %1$s end",
              "coalesce(%s, %s)",
              "least(%s, %s)",
              "greatest(%s, %s)"))
          .formatted(a, b, condition);
    }
    return switch (type) {
      case "boolean" ->
          random.nextInt(3) == 0
              ? any(List.of("(%s and %s)", "(%s or %s)", "(not %s)")).formatted(a, b)
              : test(depth - 1);
      case "string" ->
          any(List.of("concat(%s, %s)", "substr(%s, 2)", "substr(%s, 1, 1)", "substr(%s, 2, 0)"))
              .formatted(a, b);
      default -> number(type, a, b, depth - 1);
    };
  }

  private String number(String type, String a, String b, int depth) {
    List<String> forms =
        new ArrayList<>(
            List.of(
                "(%s + %s)",
                "(%s - %s)",
                "(%s * %s)",
                "(%s %% %s)",
                "(- %s)",
                "abs(%s)",
                "(%1$s * %3$s)",
                "(%1$s / %3$s)",
                "cast(%3$s as " + type + ")"));
    if (type.endsWith("int")) {
      forms.addAll(
          List.of("(%s div %s)", "length(%4$s)", "year(%5$s)", "month(%5$s)", "day(%5$s)"));
    }
    return any(forms)
        .formatted(a, b, of(any(NUMBERS), depth), of("string", depth), of("date", depth));
  }

  private String test(int depth) {
    String type = any(TYPES);
    List<String> forms =
        new ArrayList<>(
            List.of(
                "(%s = %s)",
                "(%s <=> %s)", "(%s < %s)", "(%s >= %s)", "(%s is null)", "(%s in (%s, %s))"));
    if (type.equals("string")) {
      forms.addAll(
          List.of(
              "startswith(%s, %s)",
              "endswith(%s, %s)",
              "contains(%s, %s)",
              "(%s like '_')",
              "(%s like 'a_b')",
              "(%s like '%%a%%b%%')"));
    }
    return any(forms).formatted(of(type, depth), of(type, depth), of(type, 0));
  }
}

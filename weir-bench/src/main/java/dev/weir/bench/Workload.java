package dev.weir.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A query over the readings that gives one number.
 *
 * @param query holds {@code %s} where the call goes
 * @param functions the forms in which a user might write {@code f}; none for plain SQL
 * @param builtIn the same in SQL's own functions, which DuckDB runs
 */
record Workload(
    String name, String query, String call, List<UserFunction> functions, String builtIn) {
  private static final String TOTAL = "select sum(%s) as answer from readings";

  static List<Workload> matching(String pattern) {
    List<Workload> all = new ArrayList<>();
    for (Map.Entry<String, String> keys :
        List.of(Map.entry("1,000 keys", "sensor"), Map.entry("1M keys", "device"))) {
      all.add(aggregate("mean", keys, "Mean.scala", "f(value)", "avg(value)"));
      all.add(
          aggregate(
              "weighted mean",
              keys,
              "WeightedMean.java",
              "f(value, weight)",
              "sum(value * weight) / sum(weight)"));
      all.add(aggregate("spread", keys, "Spread.scala", "f(weight)", "max(weight) - min(weight)"));
      all.add(
          aggregate("variance (not lifted)", keys, "Variance.scala", "f(value)", "var_pop(value)"));
    }
    all.add(
        aggregate(
            "mean", Map.entry("1,000 text keys", "site"), "Mean.scala", "f(value)", "avg(value)"));
    all.add(
        scalar(
            "polynomial",
            "Scalars.scala",
            "Polynomial",
            "f(value)",
            "(value * 0.5e0 + 3e0) * value - 7e0"));
    all.add(
        scalar(
            "tariff",
            "Scalars.java",
            "Tariff",
            "f(value, weight)",
            "case when weight < 10 then value * 1.5e0 when weight < 50 then value * 1.2e0 + weight else value + 2e0 * weight end"));
    all.add(
        new Workload(
            "function: text",
            TOTAL,
            "f(site)",
            List.of(new UserFunction("Scalars.java", "SiteNumber", "call")),
            "cast(substr(site, 6) as int)"));
    all.add(
        new Workload(
            "function: selective filter",
            "select sum(value) as answer from sorted_readings where %s",
            "f(id)",
            List.of(new UserFunction("Scalars.java", "InRange", "call")),
            "id >= 12000000 and id < 12030000"));
    all.add(plain("filter and sum", "select sum(value) as answer from readings where weight > 50"));
    all.add(plain("group by, 1M keys", grouped("device").formatted("avg(value)")));
    all.add(
        plain(
            "join and distinct",
            "select count(distinct r.device) as answer from readings r join (select distinct sensor from readings where value > 99.99) s on r.sensor = s.sensor where r.weight < 10"));
    return all.stream()
        .filter(workload -> Pattern.compile(pattern).matcher(workload.name).find())
        .toList();
  }

  /**
   * Each source holds the aggregate as a {@code UserDefinedAggregateFunction} and as an {@code
   * Aggregator}.
   */
  private static Workload aggregate(
      String name, Map.Entry<String, String> keys, String file, String call, String builtIn) {
    boolean alsoFlinks = file.equals("Mean.scala") && !keys.getValue().equals("site");
    List<UserFunction> forms =
        Stream.of("OnRows", "Typed", "Unmerged")
            .limit(alsoFlinks ? 3 : 2)
            .map(form -> UserFunction.aggregate(file, form))
            .toList();
    return new Workload(
        "aggregate: " + name + ", " + keys.getKey(),
        grouped(keys.getValue()),
        call,
        forms,
        builtIn);
  }

  private static String grouped(String key) {
    return "select sum(result) as answer from (select %s as result from readings group by "
        + key
        + ")";
  }

  private static Workload scalar(
      String name, String file, String className, String call, String builtIn) {
    return new Workload(
        "function: " + name,
        TOTAL,
        call,
        List.of(new UserFunction(file, className, "call")),
        builtIn);
  }

  private static Workload plain(String name, String query) {
    return new Workload("sql: " + name, "%s", query, List.of(), query);
  }

  String withFunction() {
    return query.formatted(call);
  }

  String withBuiltIns() {
    return query.formatted(builtIn);
  }
}

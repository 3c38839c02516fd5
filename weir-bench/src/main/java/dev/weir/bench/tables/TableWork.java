package dev.weir.bench.tables;

import static dev.weir.bench.SparkContender.answer;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.delta.tables.DeltaTable;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** One operator or kind of Delta statement on the table {@code t}, and the same in plain Spark. */
record TableWork(String name, String script, ToDoubleFunction<Dataset<Row>> spark) {
  /** Returns the query that makes the table: an id, three keys, text, JSON and so many numbers. */
  static String table(long rows, int numbers) {
    return """
    select id, id div 5 - 1 as parent, pmod(hash(id), 1000) as shop, 'm' || pmod(hash(id, 1), 12) as month,
           to_json(struct(id as a, 'n' || pmod(id, 977) as b, id / 8 as c)) as doc, %s
    from range(0, %d, 1, 2)\
    """
        .formatted(
            IntStream.range(0, numbers)
                .mapToObj(index ->
                    "pmod(hash(id, %1$d), %2$d) / 4 as x%1$d"
                        .formatted(index, index % 2 == 0 ? 100 : 100_000))
                .collect(Collectors.joining(", ")),
            rows);
  }

  static List<TableWork> all(String folder) {
    return List.of(
        new TableWork(
            "DataSummary",
            """
            select * except (id, parent, shop, month, doc) from t as numbers;
            run numbers as DataSummary.`` where roundAt="9" as s;
            select sum(double(median) + double(mean) + double(standardDeviation) + double(max)) from s;\
            """,
            TableWork::summary),
        new TableWork(
            "DescriptiveMetrics",
            """
            select * except (id, parent, shop, month, doc) from t as numbers;
            run numbers as DescriptiveMetrics.`` where metricSize="1" as s;
            select sum(map_values(from_json(descriptiveMetrics, 'array<map<string,long>>')[0])[0]) from s;\
            """,
            TableWork::commonest),
        new TableWork(
            "JsonExpandExt",
            "run t as JsonExpandExt.`` where inputCol='doc' as s; select sum(double(c) + length(a) + length(b)) from s;",
            TableWork::expanded),
        new TableWork(
            "UniqueIdentifier",
            "select id from t as ids; run ids as UniqueIdentifier.`` as s; select sum(Unique_ID + id) from s;",
            table ->
                answer(
                    table
                        .selectExpr("id", "monotonically_increasing_id() as place")
                        .selectExpr("id", "row_number() over (order by place) as n")
                        .selectExpr("sum(n + id)"))),
        new TableWork(
            "DataTranspose",
            """
            run t as DataTranspose.`` where method="pivot" and indexCols="shop" and inputCol="month" and aggCol="x0" as s;
            select sum(m3) from s;\
            """,
            table -> answer(table.groupBy("shop").pivot("month").sum("x0").selectExpr("sum(m3)"))),
        new TableWork(
            "TreeBuildExt",
            """
            run t as TreeBuildExt.`` where idCol="id" and parentIdCol="parent" and treeType="nodeTreePerRow" as s;
            select sum(size(children)) from s;\
            """,
            TableWork::descendants),
        new TableWork(
            "Delta overwrite",
            "save overwrite t as delta.`%1$s`; select count(*) from delta.`%1$s`;"
                .formatted(folder),
            table -> {
              table.write().format("delta").mode("overwrite").save(folder);
              return (double) table.sparkSession().read().format("delta").load(folder).count();
            }),
        new TableWork(
            "Delta upsert",
            """
            select id, x0 + 1 as x1 from t where id %% 10 = 0 as changes;
            save append changes as delta.`%1$s` where idCols="id";
            select sum(x1) from delta.`%1$s`;\
            """
                .formatted(folder),
            table -> upserted(table, folder)),
        new TableWork(
            "Delta read",
            "load delta.`%s` as s; select sum(x0) from s;".formatted(folder),
            table ->
                answer(
                    table
                        .sparkSession()
                        .read()
                        .format("delta")
                        .load(folder)
                        .selectExpr("sum(x0)"))));
  }

  private static Stream<String> numbers(Dataset<Row> table) {
    return Stream.of(table.columns()).filter(name -> name.startsWith("x"));
  }

  /**
   * Spark's own summary is approximate and has no mode, so this is one query of exact aggregates.
   */
  private static double summary(Dataset<Row> table) {
    String metrics =
        "struct(median(X) + avg(X) + stddev(X) + max(X), min(X), count(X), skewness(X), mode(X), size(collect_set(X)))";
    Row all =
        table
            .selectExpr(
                numbers(table).map(name -> metrics.replace("X", name)).toArray(String[]::new))
            .head();
    return IntStream.range(0, all.size())
        .mapToDouble(index -> all.getStruct(index).getDouble(0))
        .sum();
  }

  private static double commonest(Dataset<Row> table) {
    Column[] numbers = numbers(table).map(functions::col).toArray(Column[]::new);
    return answer(
        table
            .unpivot(new Column[0], numbers, "name", "value")
            .groupBy("name", "value")
            .count()
            .groupBy("name")
            .agg(expr("max(count) as most"))
            .selectExpr("sum(most)"));
  }

  private static double expanded(Dataset<Row> table) {
    String[] keys =
        table.sparkSession().read().json(table.select("doc").as(Encoders.STRING())).columns();
    return answer(
        table
            .select(functions.json_tuple(col("doc"), keys).as(keys))
            .selectExpr("sum(double(c) + length(a) + length(b))"));
  }

  private static double descendants(Dataset<Row> table) {
    table.select("id", "parent").createOrReplaceTempView("pairs");
    return answer(
        table
            .sparkSession()
            .sql(
                """
                with recursive above as (
                  select id, parent from pairs where parent >= 0
                  union all select above.id, pairs.parent from above join pairs on above.parent = pairs.id where pairs.parent >= 0)
                select sum(size(below)) from (select collect_list(id) as below from above group by parent)\
                """));
  }

  private static double upserted(Dataset<Row> table, String folder) {
    DeltaTable stored = DeltaTable.forPath(table.sparkSession(), folder);
    Map<String, Column> values = Map.of("id", col("s.id"), "x1", col("s.x1"));
    stored
        .as("t")
        .merge(
            table.where("id % 10 = 0").selectExpr("id", "x0 + 1 as x1").as("s"),
            expr("s.id = t.id"))
        .whenMatched()
        .update(values)
        .whenNotMatched()
        .insert(values)
        .execute();
    return answer(stored.toDF().selectExpr("sum(x1)"));
  }
}

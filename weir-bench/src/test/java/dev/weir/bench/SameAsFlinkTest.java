package dev.weir.bench;

import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.weir.engine.Session;
import dev.weir.engine.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the same queries and function objects on Flink and on Weir, as streams over the same rows.
 * The tables that their changelogs leave must be equal.
 */
class SameAsFlinkTest {
  private static final int ROWS = 600;
  private static final String BOUNDS =
      "date_format(window_start, 'dd HH:mm:ss') as opened, date_format(window_end, 'dd HH:mm:ss') as closed";

  private static WeirContender contender;
  private static Session weir;
  private static TableEnvironment flink;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    Files.write(folder.resolve("sales.json"), sales());
    contender = new WeirContender();
    weir = contender.session();
    weir.run(
        """
        load json.`%s` where schema="id bigint, shop string, units int, price double, tags string, sold string" as history;
        load replay.`history` where rowsPerBatch="170" as raw;
        select *, cast(sold as timestamp) as ts from raw as sales;
        register WaterMarkInPlace.`sales` as sales where eventTimeCol="ts" and delayThreshold="2 minutes";
        """
            .formatted(folder));
    flink =
        TableEnvironment.create(
            Configuration.fromMap(
                Map.of("parallelism.default", "1", "rest.bind-address", "127.0.0.1")));
    flink.executeSql(
        """
        create table sales (
          id bigint, shop string, units int, price double, tags string, sold string,
          ts as cast(sold as timestamp(3)), watermark for ts as ts - interval '2' minute
        ) with ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s')
        """
            .formatted(folder));
    ComparedFunctions.byName().forEach(weir::register);
    ComparedFunctions.byName().forEach(flink::createTemporarySystemFunction);
  }

  @AfterAll
  static void stop() throws IOException {
    contender.close();
  }

  /**
   * Times are distinct, and out of order by less than the watermark's delay: which rows Flink finds
   * late depends on its timing. Prices are quarters, whose sums are exact in any order.
   */
  private static List<String> sales() {
    Random random = new Random(20_240_501);
    List<String> lines = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      LocalDateTime sold = LocalDateTime.of(2024, 5, 1, 23, 0).plusSeconds(10L * (id ^ 5));
      lines.add(
          "{\"id\":%d,\"shop\":%s,\"units\":%s,\"price\":%s,\"tags\":%s,\"sold\":\"%s\"}"
              .formatted(
                  id,
                  random.nextInt(15) == 0
                      ? null
                      : "\"shop" + random.nextInt(1 + random.nextInt(12)) + "\"",
                  random.nextInt(8) == 0 ? null : random.nextInt(9),
                  random.nextInt(400) / 4.0,
                  random.nextInt(8) == 0 ? null : "\"" + "abc".substring(random.nextInt(4)) + "\"",
                  sold.format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss"))));
    }
    return lines;
  }

  static Stream<String> queries() {
    return Stream.of(
        "select label(units), label(id), label(price), label(shop, units, 7), wrap(mark => '*', text => shop) from sales",
        "select id, tag, place from sales, lateral table(tags_of(tags)) as t(tag, place)",
        "select id, tag, place from sales left join lateral table(tags_of(tags)) as t(tag, place) on true",
        """
        select shop, merged_mean(price), plain_mean(price), variety(cast(units as bigint)), count(distinct units),
               sum(units) filter (where price > 50), min(price)
        from sales group by shop\
        """,
        """
        select mod(sold, 4), count(*), retracting_mean(total), variety(sold), min(total), max(total), count(distinct sold)
        from (select shop, units, count(*) as sold, sum(price) as total from sales group by shop, units)
        group by mod(sold, 4)\
        """,
        "select shop, units, count(*) from sales group by shop, units having mod(count(*), 2) = 1",
        windowed(
            "tumble(table sales, descriptor(ts), interval '1' hour)",
            "plain_mean(price), variety(id)"),
        windowed(
            "hop(table sales, descriptor(ts), interval '2' minute, interval '6' minute)",
            "merged_mean(price)"),
        windowed(
            "cumulate(table sales, descriptor(ts), interval '5' minute, interval '20' minute)",
            "merged_mean(price)"),
        windowed(
            "session(table sales partition by shop, descriptor(ts), interval '1' minute)",
            "merged_mean(price)"),
        """
        select shop, id, place from (
          select shop, id, row_number() over (partition by shop order by price desc, id) as place from sales)
        where place <= 3\
        """,
        """
        select shop, tags, total, place from (
          select *, row_number() over (partition by shop order by total desc, tags) as place
          from (select shop, tags, sum(price - 50) as total from sales where tags is not null group by shop, tags))
        where place <= 2\
        """,
        """
        select shop, id, price from (
          select *, row_number() over (partition by shop order by ts desc) as place from sales)
        where place = 1\
        """);
  }

  private static String windowed(String windows, String aggregates) {
    return "select %s, shop, count(*), count(distinct units), %s from table(%s) group by window_start, window_end, shop"
        .formatted(BOUNDS, aggregates, windows);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void finalTablesAreEqual(String query) throws Exception {
    assertSame(query, flink.sqlQuery(query));
  }

  /** Flink has no SQL for it. */
  @Test
  void tableAggregate() throws Exception {
    assertSame(
        "select shop, inline(highest(id)) from sales group by shop",
        flink
            .from("sales")
            .groupBy($("shop"))
            .flatAggregate(call("highest", $("id")))
            .select($("shop"), $("f0"), $("f1")));
  }

  private static void assertSame(String query, Table inFlink) throws Exception {
    Multiset<List<String>> expected = HashMultiset.create();
    try (CloseableIterator<Row> changes = inFlink.execute().collect()) {
      changes.forEachRemaining(row ->
          apply(
              expected,
              row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER,
              row.getArity(),
              row::getField));
    }
    Multiset<List<String>> actual = HashMultiset.create();
    weir.run(query + " as answer;");
    try (Subscription changes =
        weir.subscribe(
            "answer",
            change -> apply(actual, change.adds(), change.row().size(), change.row()::get))) {
      changes.await();
    }
    assertThat(actual).as(query).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
  }

  private static void apply(
      Multiset<List<String>> table, boolean adds, int columns, IntFunction<Object> values) {
    List<String> row = IntStream.range(0, columns).mapToObj(values).map(String::valueOf).toList();
    assertThat(adds ? table.add(row) : table.remove(row))
        .as("%s is retracted, but was never added", row)
        .isTrue();
  }
}

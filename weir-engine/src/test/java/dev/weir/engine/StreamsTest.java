package dev.weir.engine;

import static dev.weir.engine.TestEngine.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StreamsTest {
  private static final String SETUP =
      """
      register ScriptUDF.`` as retracting_sum where lang="java" and code='''
      public class Sum extends org.apache.flink.table.functions.AggregateFunction<Long, long[]> {
        public long[] createAccumulator() { return new long[1]; }
        public void accumulate(long[] sum, long x) { sum[0] += x; }
        public void retract(long[] sum, long x) { sum[0] -= x; }
        public Long getValue(long[] sum) { return sum[0]; }
      }''';
      select * from values (0, 'zero'), (1, 'one'), (1, 'uno') as v(k, name) as names;
      """;

  private static final List<String> QUERIES =
      List.of(
          "select k, count(*) as n, count(distinct v) as d, avg(v) as a, count_if(v > 4) as c, max(string(v)) filter (where v < 7) as m from t group by k",
          "select n % 3 as r, min(s) as low, retracting_sum(s) as s, count(distinct n) as d from (select k, count(*) as n, sum(v) as s from t group by k) group by 1",
          "select name, s from (select k, sum(v) as s from t group by k having sum(v) % 2 = 0) join names using (k)",
          "select count(*) as n from (select distinct s % 3 from (select v, sum(k) as s from t group by v)) union all select v from t where v = 1",
          "select k, v % 2 as odd, retracting_sum(v) as s from t group by rollup(k, v % 2)",
          "select window_end, k, sum(v) as s from hop(table t, descriptor(ts), interval '7' second, interval '20' second) group by window_start, window_end, k",
          "select window_start, k, count_if(v > 4) as c, max(v) as v from hop(table t, descriptor(ts), interval '5' second, interval '20' second) where k > 0 group by window_start, window_end, k",
          "select window.end, count(distinct v) as d from t group by window(ts, '20 seconds', '10 seconds')",
          "select * from (select k, v, ts, row_number() over (partition by k order by v desc, ts) as rn from t) where rn <= 3",
          "select k, s from (select *, row_number() over (order by s desc, k) as rn from (select k, sum(v) as s from t group by k)) where 3 > rn",
          "select name, count(*) as n, avg(v) as v, sum(decimal(v)) as s from (select *, row_number() over (partition by k order by ts desc, v) as rn from t) left join names using (k) where rn = 1 group by name",
          "select * from (select *, row_number() over (partition by window_start, window_end order by n desc, k) as rn from (select window_start, window_end, k, count(*) as n from tumble(table t, descriptor(ts), interval '10' second) group by 1, 2, 3)) where rn between 2 and 3",
          "select k, session_window.start, session_window.end, retracting_sum(v) as s from t group by k, session_window(ts, '2500 milliseconds')");

  @TempDir Path home;

  static IntStream seeds() {
    return IntStream.range(0, 2 * QUERIES.size());
  }

  /**
   * The rows come in random batches, a little out of order, and the stream is stopped and resumed
   * between them.
   */
  @ParameterizedTest
  @MethodSource("seeds")
  void applyingTheChangelogGivesTheBatchQuerysTable(int seed) throws IOException {
    Random random = new Random(seed * 104_729L);
    String query = QUERIES.get(seed % QUERIES.size());
    List<String> events =
        IntStream.range(0, 60)
            .mapToObj(second ->
                "(%d, %s, timestamp_seconds(%d))"
                    .formatted(
                        random.nextInt(5),
                        random.nextInt(8) == 0 ? "int(null)" : random.nextInt(9),
                        second - random.nextInt(5)))
            .toList();
    try (Session session = TestEngine.session(home)) {
      rows(
          session,
          SETUP
              + "select * from values "
              + String.join(",", events)
              + " as v(k, v, ts) as events;");
      Multiset<String> table = HashMultiset.create();
      for (int seen : new int[] {1 + random.nextInt(58), events.size()}) {

        for (String change :
            rows(
                session,
                """
                select * from events limit %d as arrived;
                load replay.`arrived` where rowsPerBatch="%d" as t;
                register WaterMarkInPlace.`t` as t where eventTimeCol="ts" and delayThreshold="5 seconds";
                %s as result;
                save append result as memory.`changes` where mode="changelog" and until="%s" and checkpointLocation="ck";
                select * from changes;
                """
                    .formatted(
                        seen,
                        8 + random.nextInt(15),
                        query,
                        seen < events.size() ? "caughtUp" : "end"))) {
          String row = change.replaceFirst("\"_op\":\"..\",\"_batch\":\\d+,", "");
          assertThat(change.startsWith("{\"_op\":\"+") ? table.add(row) : table.remove(row))
              .as("%s takes back a row that was there", change)
              .isTrue();
        }
      }
      assertThat(table)
          .as(query)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              rows(session, "select * from events as t; " + query + " as result"));
    }
  }

  @Test
  void aRowIsReportedLateOnlyIfAllItsWindowsHaveFired() throws IOException {
    List<String> notices = new ArrayList<>();
    Progress progress =
        new Progress() {
          @Override
          public void notice(int line, String message) {
            notices.add(message);
          }
        };
    String script =
        """
        select timestamp_seconds(s) as ts from values (1), (12), (7), (2), (99999999999) as v(s) as rows;
        load replay.`rows` as t;
        register WaterMarkInPlace.`t` as t where eventTimeCol="ts" and delayThreshold="1 second";
        select count(*) from t group by window(ts, '10 seconds', '5 seconds');
        """;
    try (Session session = TestEngine.session(home)) {
      rows(session, new Request(new Source("test", script), Map.of(), Optional.empty(), progress));
    }
    assertThat(notices)
        .containsExactly(
            "late rows dropped: 1 in this batch, 1 since the start",
            "rows more than 1 day ahead of the clock, which did not move the watermark: 1",
            "the stream has stopped; late rows dropped: 1");
  }

  @Test
  void aBatchThatIsRunAgainRepeatsNothingInFiles() throws IOException {
    String script =
        """
        select id % 2 as k from range(6) as rows;
        load replay.`rows` where rowsPerBatch="2" as t;
        select k, count(*) as n from t group by k as counts;
        save append counts as parquet.`out` where mode="changelog" and until="end" and checkpointLocation="ck";
        load parquet.`out` as written; select count(*) as changes, max(n) as n from written as out;
        """;
    try (Session session = TestEngine.session(home)) {
      assertThat(rows(session, script)).containsExactly("{\"changes\":10,\"n\":3}");
      // As if the process had been killed between the sink's write and Spark's commit.
      Files.delete(home.resolve("ck/_checkpoint/commits/2"));
      assertThat(rows(session, script)).containsExactly("{\"changes\":10,\"n\":3}");
      assertThat(home.resolve("ck/_checkpoint/commits/2")).exists();
    }
  }

  @Test
  void aStreamInTheBackgroundReportsItsFailure() throws IOException {
    Files.createDirectories(home.resolve("in"));
    try (Session session = TestEngine.session(home)) {
      rows(
          session,
          "load json.`in` where stream='true' and schema='n int' as t;\nsave append t as memory.`out`;");
      Files.move(
          Files.writeString(home.resolve("bad.json"), "{\"n\":1}\n{\"n\":"),
          home.resolve("in/bad.json"));
      assertThatThrownBy(session::awaitStreams)
          .isInstanceOf(ScriptException.class)
          .hasMessageContainingAll("test, line 2", "bad.json, line 2: malformed JSON");
    }
  }
}

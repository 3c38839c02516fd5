package dev.weir.engine;

import static dev.weir.engine.TestEngine.error;
import static dev.weir.engine.TestEngine.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only shows with many rows, many batches, or a stream that keeps running. */
class StreamStateTest {
  private static final String ROCKS_DB =
      "set spark.sql.streaming.stateStore.providerClass='org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider' where type='conf';";

  /**
   * The first 60,000 rows have few keys, and are aggregated before the shuffle; the rest have too
   * many.
   */
  private static final String EVENTS =
      """
      select if(id < 60000, id % 7, pmod(hash(id), 90000)) as k, concat('v', pmod(hash(id, 1), 50)) as v,
             cast(pmod(hash(id, 2), 100000) / 100 - 500 as decimal(16, 2)) as amount, timestamp_millis(id) as ts
      from range(0, 200000, 1, 1) as events;
      """;

  @TempDir Path home;

  static Stream<Arguments> largeRuns() {
    List<String> queries =
        List.of(
            "select k, count(*) as n, sum(amount) as s, count(distinct v) as d, max(v) as v from t group by k",
            "select window.start, k, count_if(v = 'none') as never, sum(amount) as s, count(distinct v) as d from t group by window(ts, '14 seconds', '7 seconds'), k",
            "select k, session_window.end, count(*) as n from t group by k, session_window(ts, '20 seconds')");
    return Stream.of("", "set weir.fastPaths='false' where type='conf';", ROCKS_DB)
        .flatMap(setting -> queries.stream().map(query -> Arguments.of(setting, query)));
  }

  @ParameterizedTest
  @MethodSource("largeRuns")
  void aLargeStreamThatIsResumedGivesTheBatchQuerysTable(String setting, String query)
      throws IOException {
    String run =
        """
        select * from events limit %d as arrived;
        load replay.`arrived` where rowsPerBatch="70000" as t;
        register WaterMarkInPlace.`t` as t where eventTimeCol="ts";
        %s as result;
        save append result as parquet.`log` where mode="changelog" and until="%s" and checkpointLocation="ck";
        """;
    try (Session session = TestEngine.session(home)) {
      rows(
          session,
          setting
              + EVENTS
              + run.formatted(130_000, query, "caughtUp")
              + run.formatted(200_000, query, "end"));

      assertThat(
              rows(
                  session,
                  """
                  load parquet.`log` as log; select * from events as t; %s as expected;
                  select * except (_op, _batch) from log where _op like '+%%' as added;
                  select * except (_op, _batch) from log where _op like '-%%' union all select * from expected as gone;
                  select (select count(*) > 50000 from expected) as large, count(*) as wrong
                  from ((table added except all table gone) union all (table gone except all table added)) as out;
                  """
                      .formatted(query)))
          .containsExactly("{\"large\":true,\"wrong\":0}");
    }
  }

  @Test
  void aCheckpointStaysSmallOverManyBatchesAndResumesFromItsSnapshot() throws IOException {
    String run =
        """
        select id %% 50 as v from range(0, %d, 1, 1) as events; load replay.`events` as t;
        select count(*) as n, count(distinct v) as d from t as result;
        save append result as memory.`out` where mode="update" and until="end" and checkpointLocation="ck";
        select max(n) as n, max(d) as d from out;
        """;
    try (Session session = TestEngine.session(home)) {
      rows(session, run.formatted(75));
      assertThat(rows(session, run.formatted(76))).containsExactly("{\"n\":76,\"d\":50}");
      assertThat(home.resolve("ck/_checkpoint/weir/state/0/0/75.state")).exists();
      assertThat(home.resolve("ck/_checkpoint/weir/state/0/0/33.state")).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"count(distinct id)", "in_view(id)"})
  void aBatchStoresOnlyWhatItAddsToALargeGroup(String call) throws IOException {
    String run =
        """
        register ScriptUDF.`` as in_view where lang="java" and code='''
        import org.apache.flink.table.api.dataview.MapView;
        public class InView extends org.apache.flink.table.functions.AggregateFunction<Long, InView.Seen> {
          public static class Seen { public MapView<Long, Boolean> ids = new MapView<>(); public long count; }
          public Seen createAccumulator() { return new Seen(); }
          public void accumulate(Seen seen, long id) throws Exception {
            if (!seen.ids.contains(id)) { seen.ids.put(id, true); seen.count++; }
          }
          public Long getValue(Seen seen) { return seen.count; }
        }''';
        select explode(slice(concat(sequence(1L, 20000L), array(0L, 0L, 7L, -1L)), 1, %d)) as id as events;
        load replay.`events` where rowsPerBatch="20000" as t; select %s as d from t as result;
        save append result as memory.`out` where mode="update" and until="end" and checkpointLocation="ck";
        select max(d) as d from out;
        """;
    try (Session session = TestEngine.session(home)) {
      rows(session, run.formatted(20_001, call));
      assertThat(sizeOf("0.state")).isGreaterThan(50_000);
      assertThat(sizeOf("1.state")).isLessThan(200);
      assertThat(rows(session, run.formatted(20_004, call))).containsExactly("{\"d\":20002}");
    }
  }

  private long sizeOf(String name) throws IOException {
    return stateFiles(name).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private List<Path> stateFiles(String name) throws IOException {
    try (Stream<Path> files = Files.walk(home.resolve("ck/_checkpoint/weir/state"))) {
      return files.filter(file -> file.endsWith(name)).toList();
    }
  }

  @Test
  void aDamagedStateFileIsNamed() throws IOException {
    String run =
        "select id %% 9 as k from range(%d) as events; load replay.`events` where rowsPerBatch='20' as t; select k, count(*) from t group by k as result; save append result as memory.`out` where mode='update' and until='end' and checkpointLocation='ck'";
    try (Session session = TestEngine.session(home)) {
      rows(session, run.formatted(40));
      Path file = stateFiles("0.state").get(0);
      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length / 2] ^= 1;
      Files.write(file, bytes);
      assertThat(error(session, run.formatted(60)))
          .contains("0.state is damaged", "another checkpointLocation");
      Files.delete(file);
      assertThat(error(session, run.formatted(60))).contains("0.state is missing");
    }
  }

  @Test
  void aProductThatIsRenamedInMidStreamIsTakenBackUnderItsOldName() throws Exception {
    Files.createDirectories(home.resolve("sales"));
    put("products.json", "{\"k\":1,\"name\":\"Kettle\"}");
    try (Session session = TestEngine.session(home)) {
      rows(
          session,
          """
          load json.`products.json` where refreshInterval="1 millisecond" as products;
          load json.`sales` where stream="true" and schema="k int" as sales;
          select name, n from (select k, count(*) as n from sales group by k) join products using (k) as named;
          save append named as memory.`out` where mode="changelog";
          """);
      put("sales/1.json", "{\"k\":1}");
      awaitChanges(session, 1);
      put("products.json", "{\"k\":1,\"name\":\"Teapot\"}");
      put("sales/2.json", "{\"k\":1}");
      awaitChanges(session, 3);
      put("products.json", "{\"k\":2,\"name\":\"Toaster\"}");
      put("sales/3.json", "{\"k\":1}");
      awaitChanges(session, 4);
      assertThat(rows(session, "select concat_ws(' ', _op, name, n) as r from out"))
          .containsExactly(
              "{\"r\":\"+I Kettle 1\"}",
              "{\"r\":\"-U Kettle 1\"}",
              "{\"r\":\"+U Teapot 2\"}",
              "{\"r\":\"-D Teapot 2\"}");
    }
  }

  private void put(String file, String text) throws IOException {
    Files.move(
        Files.writeString(home.resolve("next"), text),
        home.resolve(file),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private static void awaitChanges(Session session, int count) throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    while (rows(session, "select * from out").size() < count) {
      assertThat(waited.elapsed())
          .as("the wait for %d changes", count)
          .isLessThan(Duration.ofMinutes(1));
      Thread.sleep(20);
    }
  }
}

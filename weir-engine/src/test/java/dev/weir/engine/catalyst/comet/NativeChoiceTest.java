package dev.weir.engine.catalyst.comet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Session;
import dev.weir.engine.TestEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Which queries and files Comet gets. */
@EnabledOnOs(OS.LINUX)
class NativeChoiceTest {
  private static final String MEAN =
      """
      register ScriptUDF.`` as mean where lang="java" and code='''
      import org.apache.flink.table.functions.AggregateFunction;
      public class Mean extends AggregateFunction<Double, Mean.State> {
        public static class State { public long sum; public long count; }
        public State createAccumulator() { return new State(); }
        public void accumulate(State state, Long value) { state.sum += value; state.count++; }
        public Double getValue(State state) { return (double) state.sum / state.count; }
      }
      ''';
      """;

  private Session session;

  @BeforeEach
  void open(@TempDir Path home) {
    session = TestEngine.session(home);
  }

  @AfterEach
  void close() throws IOException {
    session.close();
  }

  private void store(String query) {
    session.run(query + " as made; save overwrite made as parquet.`t`; load parquet.`t` as t;");
  }

  private void choose(String where) {
    session.run("set weir.native='%s' where type='conf';".formatted(where));
  }

  /** Also checks the answer against the JVM's. */
  private String planOf(String where, String query) {
    choose("never");
    List<String> expected = TestEngine.rows(session, query);
    choose(where);
    assertThat(TestEngine.rows(session, query)).containsExactlyInAnyOrderElementsOf(expected);
    return String.join(
        "\n", TestEngine.rows(session, query + " as explained; !explain explained;"));
  }

  @Test
  void onlyLargeJoinsAndGroupingsAreWorthIt() {
    store("select id, id % 3 as k, xxhash64(id) as v from range(0, 600000, 1, 4)");
    session.run(
        "set names='k,name\n1,one\n'; load csvStr.`names` where header='true' and inferSchema='true' as d; save d as json.`d`; load json.`d` as d;");
    String grouping = "select k, max(v) m from t %s group by k";
    // That loads the library, as enough large queries would.
    assertThat(planOf("always", grouping.formatted(""))).contains("CometHashAggregate");

    assertThat(planOf("auto", grouping.formatted(""))).contains("CometHashAggregate");
    assertThat(planOf("auto", "select name, count(*) n from t join d using (k) group by name"))
        .contains("CometBroadcastHashJoin");
    assertThat(planOf("auto", grouping.formatted("where id < 1000"))).doesNotContain("Comet");
    assertThat(planOf("auto", grouping.formatted("where hash(v) > 0"))).doesNotContain("Comet");
    assertThat(planOf("auto", "select max(v) m from t")).doesNotContain("Comet");
    session.run("set weir.fastPaths=false where type='conf';");
    assertThat(planOf("always", grouping.formatted(""))).doesNotContain("Comet");
  }

  /** Judging a join's inputs more than once would double the planning with each join. */
  @Test
  void aLongChainOfJoinsIsPlanned() {
    store("select id from range(10)");
    String joins =
        IntStream.range(1, 33)
            .mapToObj(" join t t%1$d on t0.id = t%1$d.id"::formatted)
            .collect(joining());
    assertThat(planOf("always", "select count(*) n from t t0" + joins))
        .contains("CometBroadcastHashJoin");
  }

  @Test
  void aLiftedAggregateIsNativeUnlessANullWouldThrow() {
    session.run(MEAN);
    String query = "select k, mean(v) m from t group by k";
    store("select id % 3 as k, id as v from range(100)");
    assertThat(planOf("always", query))
        .contains("CometHashAggregate")
        .doesNotContain("LiveAggregate");

    store("select id % 3 as k, nullif(id, 50) as v from range(100)");
    assertThat(TestEngine.error(session, query)).contains("mean", "NullPointerException");
  }

  @Test
  void datesInTheOldCalendarAreLeftToSpark() {
    session.run("set spark.sql.parquet.datetimeRebaseModeInWrite='LEGACY' where type='conf';");
    store("select date'1001-01-01' as day, 1 as k");

    assertThat(planOf("always", "select day, count(*) n from t group by day"))
        .doesNotContain("Comet");
    assertThat(planOf("always", "select k, count(*) n from t group by k")).contains("Comet");
  }

  @Test
  void aColumnThatIsConvertedLongOrNestedIsLeftToSpark() {
    store("select 1 as k, x'ff' as raw");
    session.run("load parquet.`t` where schema='k bigint, raw string' as t;");
    assertThat(planOf("always", "select k, count(*) n from t group by k")).doesNotContain("Comet");
    assertThat(planOf("always", "select hex(raw) h, count(*) n from t group by raw"))
        .doesNotContain("Comet");

    store("select repeat(string(id), 2000) as long from range(10)");
    assertThat(planOf("always", "select max(long) m from t")).doesNotContain("Comet");

    store("select 1 as k, array(1) as many");
    assertThat(planOf("always", "select many, count(*) n from t group by many"))
        .doesNotContain("Comet");
  }

  @Test
  void partitionsArePrunedAndRead() {
    session.run(
        "select id, id % 4 as part from range(100) as made; save made as parquet.`t` partitionBy part; load parquet.`t` as t;");

    assertThat(planOf("always", "select part, sum(id) n from t where part > 1 group by part"))
        .contains("CometNativeScan");
    assertThat(
            planOf(
                "always",
                "select a.part, count(*) n from t a join t b on a.part = b.id where b.part = 2 group by 1"))
        .contains("CometNativeScan");
  }

  @Test
  void textThatIsNotUtf8IsAnErrorWithTheRemedy() {
    store("select string(x'ff') as text");
    choose("always");

    assertThat(TestEngine.error(session, "select text, count(*) n from t group by text;"))
        .contains("UTF-8", "weir.native");
  }
}

package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.TestEngine.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Session;
import dev.weir.engine.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What lifting does to plans and checkpoints, with the tables and functions of lifting.byzer. */
class LiftedPlansTest {
  private static final String UNLIFTABLE =
      """
      set source='''
      class Loop { public long apply(long x) { long sum = 0;
        for (long i = 0; i < x; i++) sum += i;
        return sum; } }
      class Counter { long calls; public long apply(long x) {
        return x + calls++; } }
      class Clock {
        final long start = System.nanoTime();
        public long apply(long x) { return x - start; } }
      class Setting { static long limit = 3; public long apply(long x) {
        return x % limit; } }
      class Table { static final long[] RATES = {1, 2}; public long apply(long x) {
        return RATES[(int) x & 1]; } }
      class Careful { public long apply(long x) {
        try { return 1 / x; } catch (ArithmeticException zero) { return 0; } } }
      class Same { public boolean apply(long x) {
        return Long.valueOf(x) == Long.valueOf(1000); } }
      class Words { public int apply(long x) {
        return ("a " + x).split(" ").length; } }
      class Fibonacci { public long apply(long x) {
        return x < 2 ? x : apply(x - 1) + apply(x - 2); } }''';
      load script.`source` as source;
      """;

  private static Session session;

  /** A function that a program makes with a setting of its own. */
  public static final class Above extends ScalarFunction {
    private final long least;

    Above(long least) {
      this.least = least;
    }

    public boolean eval(long id) {
      return id > least;
    }
  }

  @BeforeAll
  static void start(@TempDir Path home) throws IOException {
    session = TestEngine.session(home);
    session.run(
        StringUtils.substringBefore(
            Files.readString(Path.of("src/test/scripts/lifting.byzer")), "-- case"));
    session.register("above", new Above(7));
  }

  @AfterAll
  static void stop() throws IOException {
    session.close();
  }

  private static String fastPaths(boolean on) {
    return "set weir.fastPaths=%b where type='conf';".formatted(on);
  }

  private static String plan(String query) {
    return String.join("\n", rows(session, fastPaths(true) + query + " as shown; !explain shown;"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inside(id, 2, 4)     | GreaterThanOrEqual(id,2), LessThan(id,4)
          not inside(id, 2, 4) | Or(LessThan(id,2),GreaterThanOrEqual(id,4))
          small(id)            | GreaterThan(id,2147483647)),LessThan(id,2))
          warm(x)              | GreaterThan(x,0.5)
          late(name)           | Or(IsNull(name),And(GreaterThanOrEqual(name,k8),StringStartsWith(name,k)))
          recent(day)          | GreaterThan(day,2024-01-10)
          above(id)            | GreaterThan(id,7)
          """)
  void aFilterReachesParquet(String condition, String pushed) {
    assertThat(
            StringUtils.substringAfter(
                plan("select id from t where " + condition), "PushedFilters"))
        .contains(pushed);
  }

  @Test
  void aColumnThatTheFunctionIgnoresIsNotRead() {
    assertThat(plan("select billions(id, name) from t")).contains("ReadSchema: struct<id:bigint>");
  }

  @Test
  void aggregatesBecomeBuiltIns() {
    assertThat(
            plan(
                "select mean(id), merged(id + 1), average(id), initials(name), highest(id), span(id) from t group by day"))
        .contains("LiveAggregate partial [sum & sum & max & sum")
        .doesNotContain("not lifted");
  }

  @Test
  void aValueThatIsUsedTwiceIsWrittenOnce() {
    assertThat(plan("select doubled(id) from t"))
        .contains("'doubled' is lifted")
        .hasSizeLessThan(10_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Loop      | line 3: it has a loop
          Counter   | line 6: it changes the field 'calls', which outlives the call
          Clock     | line 8: it calls System.nanoTime
          Setting   | line 11: it reads the field 'limit', which other code may change
          Table     | line 13: it reads an element, which other code may change
          Careful   | line 15: it has a try or a synchronized block
          Same      | line 17: it compares objects with ==, not with equals
          Words     | line 19: it calls String.split
          Fibonacci | line 21: it calls itself
          """)
  void explainNamesTheLineThatPreventsLifting(String className, String reason) {
    String register =
        "register ScriptUDF.`source` as f where lang='java' and className='%s';"
            .formatted(className);
    assertThat(plan(UNLIFTABLE + register + "select f(id) from t"))
        .contains("function 'f' is not lifted: " + reason);
  }

  @Test
  void explainSaysWhereACallIsLeftAlone() {
    assertThat(plan("select transform(array(id), n -> small(n)), average(id) over () from t"))
        .contains("'small' is not lifted: it is called inside a lambda")
        .contains("'average' is not lifted: it is called over a window");
  }

  @Test
  void withoutFastPathsNothingIsLiftedAndTheColumnsAreTheSame() {
    String query =
        "select small(1), average(id), initials(name) from t where inside(id, 2, 4) as shown;";
    session.run(fastPaths(true) + query);
    StructType lifted = session.table("shown").schema();
    assertThat(String.join("\n", rows(session, fastPaths(false) + query + "!explain shown;")))
        .contains("PushedFilters: []", "'inside' is not lifted: weir.fastPaths is false")
        .doesNotContain("sum(");
    assertThat(session.table("shown").schema()).isEqualTo(lifted);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCheckpointIsReadWithLiftingAndWithout(boolean first) {
    String run =
        """
        select id from range(%2$d, %2$d + 50) as part;
        save append part as parquet.`feed-%1$b`;
        load parquet.`feed-%1$b` where stream="true" as feed;
        select id %% 2 as odd, mean(id) as a, average(share(id, 2)) as b from feed where inside(id, 0, 90) group by 1 as means;
        save append means as memory.`latest` where mode="complete" and until="caughtUp" and checkpointLocation="means-%1$b";
        select * from latest order by odd as shown;
        """;
    rows(session, fastPaths(first) + run.formatted(first, 0));
    assertThat(rows(session, fastPaths(!first) + run.formatted(first, 50)))
        .containsExactly("{\"odd\":0,\"a\":132.0,\"b\":22}", "{\"odd\":1,\"a\":134.0,\"b\":22}");
  }
}

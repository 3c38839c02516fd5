package dev.weir.engine.catalyst.comet;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.weir.engine.Session;
import dev.weir.engine.TestEngine;
import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Comet must give Spark's rows, and fail where Spark does and nowhere else. */
@EnabledOnOs(OS.LINUX)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class NativeAnswersTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 1);
  private static final List<String> FAILED = List.of("failed");

  private Session session;

  @BeforeAll
  void makeTable(@TempDir Path home) {
    session = TestEngine.session(home);
    session.run(
        RandomSql.table(300) + " as made; save made as parquet.`t`; load parquet.`t` as t;");
  }

  @AfterAll
  void close() throws IOException {
    session.close();
  }

  private List<String> outcome(String where, boolean ansi, String query) {
    session.run(
        "set weir.native='%s' where type='conf'; set spark.sql.ansi.enabled=%b where type='conf';"
            .formatted(where, ansi));
    try {
      return TestEngine.rows(session, query).stream().sorted().toList();
    } catch (ScriptException failure) {
      return FAILED;
    }
  }

  /** Returns false if the query fails. */
  private boolean compare(SoftAssertions softly, boolean ansi, String query) {
    List<String> plain = outcome("never", ansi, query);
    List<String> fast = outcome("always", ansi, query);
    softly
        .assertThat(
            Sets.symmetricDifference(Set.copyOf(plain), Set.copyOf(fast)).stream()
                .sorted()
                .limit(2))
        .as("ansi %b: %s", ansi, query)
        .isEmpty();
    softly.assertThat(fast.size()).as(query).isEqualTo(plain.size());
    return !plain.equals(FAILED);
  }

  private String planOf(String query) {
    return String.join("\n", outcome("always", true, query + " as explained; !explain explained;"));
  }

  @Test
  void expressionsGiveTheSameValues() {
    RandomSql random = new RandomSql(1);
    SoftAssertions.assertSoftly(softly -> {
      int succeeded = 0;
      for (int round = 0; round < 40 * ROUNDS; round++) {
        String query =
            "select id, %s as a, %s as b from t"
                .formatted(random.expression(2), random.expression(2));
        succeeded += compare(softly, round % 2 == 0, query) ? 1 : 0;
      }
      softly.assertThat(succeeded).isBetween(20 * ROUNDS, 39 * ROUNDS);
    });
  }

  @Test
  void conditionsKeepTheSameRows() {
    RandomSql random = new RandomSql(2);
    SoftAssertions.assertSoftly(softly -> {
      for (int round = 0; round < 25 * ROUNDS; round++) {
        compare(
            softly,
            round % 2 == 0,
            "select id from t where " + random.of("boolean", 1 + round % 3));
      }
    });
  }

  @Test
  void everyTypeGroupsJoinsAndSortsAlike() {
    SoftAssertions.assertSoftly(softly -> {
      for (String type : RandomSql.TYPES) {
        for (String query :
            List.of(
                "select %1$s, count(*) n, count(%2$s) m, sum(int_0) s, avg(decimal102_0) a from t group by 1",
                "select id %% 7 k, min(%1$s) a, max(%2$s) b, count(distinct %1$s) n from t group by 1",
                "select /*+ merge(a) */ a.id, count(b.id) n from t a full join t b on a.%1$s = b.%2$s group by 1",
                "select id from t order by %1$s desc, %2$s nulls last, id limit 100")) {
          softly
              .assertThat(
                  compare(
                      softly,
                      true,
                      query.formatted(RandomSql.column(type, 0), RandomSql.column(type, 1))))
              .as(query)
              .isTrue();
        }
      }
    });
  }

  @Test
  void aRowThatSparkSkipsDoesNotFail() {
    SoftAssertions.assertSoftly(softly -> {
      for (String query :
          List.of(
              "select id from t where int_0 <> 0 and 10 / int_0 > 1",
              "select id from t where int_0 = 0 or 10 / int_0 > 1",
              "select id, if(int_0 = 0, null, 10 / int_0) r from t",
              "select id, case when int_0 = 0 then 0 when 10 / int_0 > 1 then 1 end r from t",
              "select id, case when int_0 between -9 and 9 then int_0 * 1000 end r from t",
              "select id, coalesce(if(int_0 = 0, 0, null), 10 / int_0) r from t",
              "select id, nullif(int_0, 0) * (10 / int_0) r from t",
              "select boolean_0, sum(10 div int_0) filter (where int_0 <> 0) r from t group by 1")) {
        softly.assertThat(compare(softly, true, query)).as(query).isTrue();
      }
    });
  }

  @Test
  void onlyTrustedOperatorsAreNative() {
    assertThat(
            planOf("select a.string_0, sum(b.int_0) n from t a join t b on a.id = b.id group by 1"))
        .contains("CometNativeScan", "CometBroadcastHashJoin", "CometHashAggregate")
        .doesNotContain(" HashAggregate");
    assertThat(planOf("select hour(timestamp_0) h from t"))
        .contains("CometNativeScan", "Project [hour")
        .doesNotContain("CometProject");
    assertThat(planOf("select int_0, max(double_0) m from t group by 1"))
        .doesNotContain("CometHashAggregate");
    assertThat(planOf("select int_0, round(avg(double_0), 1) m from t group by 1"))
        .contains("CometHashAggregate", "Project [int_0");
    assertThat(planOf("select int_0, sum(rand(1)) m from t group by 1")).doesNotContain("Comet");
  }

  @Test
  void anErrorNamesItsCause() {
    session.run(
        "set weir.native='always' where type='conf'; set spark.sql.ansi.enabled=true where type='conf';");
    assertThat(TestEngine.error(session, "select boolean_0, sum(10 / int_0) r from t group by 1;"))
        .contains("Division by zero", "line 1, column 23");
  }
}

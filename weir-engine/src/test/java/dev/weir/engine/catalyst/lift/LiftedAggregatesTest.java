package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.TestEngine.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.engine.Session;
import dev.weir.engine.TestEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares random aggregates, lifted and called, on groups of edge values. */
class LiftedAggregatesTest {
  private static final long SEED = Long.getLong("lifting.seed", 1);
  private static final int SOUND = Integer.getInteger("lifting.aggregates", 32);

  /** The doubles add up exactly in any order. The group's key limits which values it has. */
  private static final String EDGES =
      """
      select k, array(0L, 1L, null, -1L, 2L, 3L, 1L << 62, 9223372036854775807L, -9223372036854775808L)[pmod(hash(id, 1), 1 + k % 9)] as x,
             array(double('-0.0'), 0D, null, 0.5D, -2.5D, 4096D, double('inf'), double('nan'))[pmod(hash(id, 2), 1 + k % 8)] as y
      from (select id, int(sqrt(pmod(hash(id), 5000))) as k from range(0, 400, 1, 1)) as edges;
      """;

  private static Session session;
  private static List<RandomAggregate> aggregates;

  @BeforeAll
  static void register(@TempDir Path home) {
    Random random = new Random(SEED);
    aggregates =
        IntStream.range(0, RandomAggregate.KINDS_OF_FLAW + SOUND)
            .mapToObj(number -> RandomAggregate.of(number, random))
            .toList();
    session = TestEngine.session(home);
    session.run(
        EDGES
            + "set source='''%s%s'''; load script.`source` as source;"
                .formatted(
                    RandomAggregate.PREAMBLE,
                    aggregates.stream().map(RandomAggregate::source).collect(Collectors.joining()))
            + aggregates.stream()
                .map(each ->
                    "register ScriptUDF.`source` as %1$s where lang='java' and className='%1$s';"
                        .formatted(each.name()))
                .collect(Collectors.joining()));
  }

  @AfterAll
  static void stop() throws IOException {
    session.close();
  }

  private static String select(List<RandomAggregate> some, String from, boolean fastPaths) {
    return "set weir.fastPaths=%b where type='conf'; select %s from %s as result;"
        .formatted(
            fastPaths,
            some.stream()
                .map(each -> "%1$s(x, y) as %1$s".formatted(each.name()))
                .collect(Collectors.joining(", ")),
            from);
  }

  @Test
  void aFlawPreventsLifting() {
    for (RandomAggregate each : aggregates.subList(0, RandomAggregate.KINDS_OF_FLAW)) {
      assertThat(
              Iterables.getLast(
                  rows(session, select(List.of(each), "edges", true) + "!explain result;")))
          .as(each.source())
          .containsPattern("is not lifted: line \\d+: .*'f0'");
    }
  }

  @Test
  void theRestGiveWhatTheirCallsGive() {
    for (List<RandomAggregate> some :
        Lists.partition(aggregates.stream().filter(each -> !each.flawed()).toList(), 3)) {
      String sources = some.stream().map(RandomAggregate::source).collect(Collectors.joining());
      String from = "edges group by k";
      List<String> called = rows(session, select(some, from, false));
      assertThat(rows(session, select(some, from, true)))
          .as(sources)
          .containsExactlyInAnyOrderElementsOf(called);
      assertThat(rows(session, "!explain result;").stream().filter(row -> row.contains("lifted")))
          .as(sources)
          .hasSameSizeAs(some)
          .allMatch(row -> row.contains("is lifted"));
    }
  }

  @Test
  void aDerivedMergeGivesWhatTheCallsGive() {
    List<RandomAggregate> unmerged =
        aggregates.stream().filter(each -> !each.source().contains(" merge(")).toList();
    assertThat(unmerged).isNotEmpty();
    List<String> called = rows(session, select(unmerged, "edges group by k", false));
    String streamed =
        "load replay.`edges` where rowsPerBatch='200' as feed;"
            + select(unmerged, "feed group by k", true)
            + "save append result as memory.`all` where mode='complete' and until='end'; select * from all as shown;";
    assertThat(rows(session, streamed)).containsExactlyInAnyOrderElementsOf(called);
  }
}

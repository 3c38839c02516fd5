package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.lang.results.JsonLinesPrinter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a writer at seeded points of its work. This JVM is the other process, which looks at the
 * target and runs the script again.
 */
@Tag("long")
@Timeout(900)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KilledAtRandomTest {
  private static final int KILLS = Integer.getInteger("kills", 3);
  private static final long SEED = Long.getLong("seed", 20250304);
  private static final String ROWS =
      "select id, id %% 40 as part, %d as round from range(0, 20000, 1, 2) as t;\n";
  private static final String ROUND =
      " as t; select if(count(*) = 20000 and min(round) = max(round), max(round), -1) as round from t as t;";
  private static final String POSTGRESQL = System.getenv("WEIR_POSTGRESQL");

  private final String unique = "killed_" + System.nanoTime();
  private Engine engine;
  private Path folder;

  @BeforeAll
  void start() throws Exception {
    Weir.build();
    engine = Engine.local();
  }

  @BeforeEach
  void useFolder(@TempDir Path empty) {
    folder = empty;
  }

  @AfterAll
  void stop() throws IOException {
    engine.close();
  }

  private String rows(String script) throws IOException {
    try (Session session = engine.openSession("ann", Optional.of(folder.toString()))) {
      StringWriter out = new StringWriter();
      session.run(Request.of("test", script), new JsonLinesPrinter(out));
      return out.toString().strip();
    }
  }

  private static String round(int number) {
    return "{\"round\":" + number + "}";
  }

  private List<String> pathsOfTarget() {
    return Victim.pathsUnder(folder.resolve("out"));
  }

  /** The check gives the round that wrote the target, or -1 if that is a mix. */
  private void killInEachPart(IntFunction<String> write, String check, Callable<List<String>> signs)
      throws Exception {
    Random random = new Random(SEED);
    rows(write.apply(0));
    int all;
    try (Victim spared = new Victim(folder, write.apply(1))) {
      all = spared.awaitSigns(Integer.MAX_VALUE, signs);
    }
    int kills = 0;
    for (int part = 0; part < KILLS; part++) {
      int round = part + 2;
      int point = 1 + (int) (all * (part + random.nextDouble()) / KILLS);
      try (Victim victim = new Victim(folder, write.apply(round))) {
        victim.awaitSigns(point, signs);
        kills += victim.kill() ? 1 : 0;
      }
      assertThat(rows(check)).as("at %d of %d", point, all).isIn(round(round - 1), round(round));
      rows(write.apply(round));
      assertThat(rows(check)).isEqualTo(round(round));
    }
    assertThat(kills).as("the kills that came in time").isGreaterThanOrEqualTo((KILLS + 1) / 2);
  }

  @Test
  void anOverwrite() throws Exception {
    killInEachPart(
        round -> ROWS.formatted(round) + "save overwrite t as parquet.`out` partitionBy part;",
        "load parquet.`out`" + ROUND,
        this::pathsOfTarget);
  }

  @Test
  void anUpsertIntoDelta() throws Exception {
    killInEachPart(
        round ->
            ROWS.formatted(round)
                + "save append t as delta.`out` where idCols='id' partitionBy part;",
        "load delta.`out`" + ROUND,
        this::pathsOfTarget);
  }

  @Test
  void anUpsertIntoPostgreSql() throws Exception {
    assumeTrue(POSTGRESQL != null, "needs a server");
    String connect =
        "connect jdbc where url='%s&ApplicationName=%s' as db;\n".formatted(POSTGRESQL, unique);
    String table = "jdbc.`db." + unique + "`";
    try (Connection watcher = DriverManager.getConnection(POSTGRESQL)) {
      killInEachPart(
          round ->
              connect + ROWS.formatted(round) + "save append t as " + table + " where idCols='id';",
          connect + "load " + table + ROUND,
          () -> statementsOfWriter(watcher));
    }
  }

  private List<String> statementsOfWriter(Connection watcher) throws SQLException {

    try (Statement statement = watcher.createStatement();
        ResultSet running =
            statement.executeQuery(
                "select query from pg_stat_activity where backend_xid is not null and application_name = '%s'"
                    .formatted(unique))) {
      return running.next() ? List.of(running.getString(1)) : List.of();
    }
  }

  @Test
  void aTraining() throws Exception {
    killInEachPart(
        """
        select array(id) as features, %d * id as label from range(0, 5, 1, 1) as t;
        train t as LinearRegression.`out` where keepVersion="false";
        """
            ::formatted,
        "register LinearRegression.`out` as f; select int(round(f(array(1)))) as round as t;",
        this::pathsOfTarget);
  }

  @Test
  void streamsLeaveWholeBatches() throws Exception {
    List<String> targets = new ArrayList<>(List.of("parquet.`out`", "delta.`table`"));
    String connect = "";
    if (POSTGRESQL != null) {
      targets.add("jdbc.`db." + unique + "_stream`");
      connect = "connect jdbc where url='%s' as db;\n".formatted(POSTGRESQL);
    }
    String stream =
        connect
            + """
            select * from range(0, 600, 1, 1) as numbers;
            load replay.`numbers` where rowsPerBatch="20" as arriving;
            select id %% 4 as k, count(*) as n from arriving group by 1 as counts;
            save append counts as %s where mode="changelog" and checkpointLocation="ck/%d" and until="end";
            """;
    // After B whole batches, each of the four keys has counted 5, 10 and so on, once each.
    String check =
        connect
            + """
            load %s as t;
            select max(n) as n, count(*) = 4 * (2 * max(n) / 5 - 1) and count(*) = count(distinct _op, k, n) as whole from t as t;
            """;
    Random random = new Random(SEED);
    for (String target : targets) {
      int number = targets.indexOf(target);
      Path checkpoint = folder.resolve("ck/" + number);
      for (int kill = 0; kill < KILLS; kill++) {
        try (Victim victim = new Victim(folder, stream.formatted(target, number))) {
          victim.awaitSigns(2, () -> Victim.pathsUnder(checkpoint.resolve("_checkpoint/commits")));
          victim.awaitSigns(1 + random.nextInt(20), () -> Victim.pathsUnder(checkpoint));
          assertThat(victim.kill()).isTrue();
        }
        assertThat(rows(check.formatted(target))).as(target).contains("\"whole\":true");
      }
      assertThat(rows(stream.formatted(target, number) + check.formatted(target)))
          .isEqualTo("{\"n\":150,\"whole\":true}");
    }
  }

  @Test
  void aCheckpointIsRefusedUntilItsProcessDies() throws Exception {
    Path in = Files.createDirectories(folder.resolve("in"));
    Files.writeString(in.resolve("1.json"), "{\"n\":1}\n");
    String stream =
        "load json.`in` where stream='true' as t; save append t as json.`out` where checkpointLocation='ck' %s;";
    String rerun =
        stream.formatted("and until='end'")
            + "load json.`out` as t; select sum(n) as n from t as t;";
    try (Victim first = new Victim(folder, stream.formatted(""))) {
      first.awaitSigns(1, () -> Victim.pathsUnder(folder.resolve("ck/_checkpoint/offsets")));
      assertThatThrownBy(() -> rows(rerun))
          .hasMessageContaining("a running stream is using the checkpoint");
      assertThat(first.kill()).isTrue();
    }
    Files.writeString(in.resolve("2.json"), "{\"n\":10}\n");
    assertThat(rows(rerun)).isEqualTo("{\"n\":11}");
  }

  @Test
  void aTrainingWaitsUntilTheSaveBeforeItDies() throws Exception {
    String stuck =
        """
        register ScriptUDF.`` as stuck where lang="java" and code='''
        public class UDF { public long apply(long n) throws Exception { Thread.sleep(Long.MAX_VALUE); return n; } }
        ''';
        select stuck(id) as id from range(1) as t;
        save overwrite t as json.`out`;
        """;
    String train =
        "select array(id) as features, 2 * id as label from range(0, 5, 1, 1) as t; train t as LinearRegression.`out`;";
    Files.createDirectories(folder.resolve("out"));
    try (Victim first = new Victim(folder, stuck)) {
      first.awaitSigns(3, this::pathsOfTarget);
      try (Victim second = new Victim(folder, train)) {
        second.awaitSigns(1, () -> second.errors().lines().toList());
        assertThat(second.errors()).contains("waiting for another save to out");
        assertThat(first.kill()).isTrue();
        second.awaitSigns(Integer.MAX_VALUE, List::of);
      }
    }
    assertThat(folder.resolve("out").toFile().list()).containsExactly("_model_0");
  }
}

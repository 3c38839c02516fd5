package dev.weir.engine;

import static dev.weir.engine.TestEngine.error;
import static dev.weir.engine.TestEngine.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.access.Authorizer;
import dev.weir.engine.script.Progress;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsTest {
  @TempDir Path home;

  @Test
  void eachScopeHasItsLifetime() throws IOException {
    try (Session first = TestEngine.session(home);
        Session second = TestEngine.session(home)) {
      rows(
          first,
          "set r='1'; set s='2' where scope='session'; set everyone='3' where scope='application'; select 4 as n as t;");
      assertThat(rows(first, "select ${s} + ${everyone} + n as n from t"))
          .containsExactly("{\"n\":9}");
      assertThat(error(first, "select ${r}")).contains("undefined variable 'r'");
      assertThat(rows(second, "select ${everyone} as n as out")).containsExactly("{\"n\":3}");
      assertThat(error(second, "select ${s}")).contains("undefined variable 's'");
      assertThat(error(second, "select * from t")).contains("unknown table 't'");

      assertThat(
              rows(
                  first,
                  "set s='5'; set everyone='0' where type='defaultParam'; select ${s}${everyone} as n as out"))
          .containsExactly("{\"n\":53}");
      assertThat(rows(first, "select ${s} as n as out")).containsExactly("{\"n\":2}");
    }
  }

  @Test
  void sessionsWithTheSameNamesRunSideBySide() {
    List<CompletableFuture<List<String>>> results = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(6);
    for (int user = 0; user < 6; user++) {
      String script =
          """
          set n="%d" where scope="session";
          register ScriptUDF.`` as f where lang="java" and code='''public class UDF { public long apply(long x) { return x * ${n}; } }''';
          select f(id) as v from range(4) as t;
          select sum(v) as total, day(current_date()) as day from t as out;
          """
              .formatted(user);
      Request request =
          new Request(
              new Source("test", script),
              Map.of(),
              Optional.of(ScriptClock.parse("2024-01-1" + user)),
              Progress.SILENT);
      results.add(
          CompletableFuture.supplyAsync(() -> rows(TestEngine.session(home), request), threads));
    }
    for (int user = 0; user < 6; user++) {
      assertThat(results.get(user).join())
          .containsExactly("{\"total\":%d,\"day\":%d}".formatted(6 * user, 10 + user));
    }
    threads.shutdown();
  }

  @Test
  void aCommandRunsOnceAndNeverInACheck() throws IOException {
    try (Session session = TestEngine.session(home)) {
      String script =
          "set made=`mktemp -p ${HOME}` where type='shell'; set one=`select 1` where type='sql' and mode='compile';";
      session.check(Request.of("test", script));
      session.dryRun(Request.of("test", script));
      assertThat(home).isEmptyDirectory();
      rows(session, script);
      assertThat(home.toFile().list()).hasSize(1);
    }
  }

  @Test
  void aDeniedScriptHasNoEffectAndHearsEveryDenial() throws IOException {
    Authorizer readOnly = (user, wanted) -> wanted;
    try (Engine engine =
            new Engine(new Engine.Config("no such master", Map.of(), List.of(), readOnly));
        Session session = engine.openSession("bob", Optional.of("/data"))) {
      assertThat(
              error(
                  session,
                  "set p='out'; select 1 as t; save t as csv.`${p}`; set x=`id` where type='shell';"))
          .contains(
              "user 'bob' may not write path '/data/out'", "user 'bob' may not run shell 'id'");
    }
  }

  @Test
  void aDryRunResolvesEverythingAndLeavesNothing() throws IOException {
    String script =
        """
        select 1 / 0 as n as t;
        save t as parquet.`out`;
        load parquet.`out` as back;
        create table made using parquet location 'made' as select * from back;
        select * from made as again;
        select %s from back;
        """;
    List<String> notices = new ArrayList<>();
    Progress progress =
        new Progress() {
          @Override
          public void notice(int line, String message) {
            notices.add(line + ": " + message);
          }
        };
    try (Session session = TestEngine.session(home)) {
      session.dryRun(
          new Request(
              new Source("test", script.formatted("n")), Map.of(), Optional.empty(), progress));
      assertThat(notices)
          .containsExactly(
              "5: not resolved, since it uses a table or function that a dry run does not make");
      assertThatThrownBy(() -> session.dryRun(Request.of("test", script.formatted("m"))))
          .hasMessageContaining("line 6, column 8: unknown column 'm'");
      assertThat(home).isEmptyDirectory();
      assertThat(error(session, "select * from t")).contains("unknown table 't'");
    }
  }

  @Test
  void aLargeResultArrivesWholeAndInOrder() throws IOException {
    try (Session session = TestEngine.session(home)) {
      assertThat(rows(session, "select id from range(0, 300000, 1, 5)"))
          .isEqualTo(IntStream.range(0, 300_000).mapToObj(id -> "{\"id\":" + id + "}").toList());
    }
  }
}

package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.script.Cancellation;
import dev.weir.engine.script.Progress;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A function that would never return is stopped with its script, and gives its thread back. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RunawayFunctionsTest {
  private static final String IN_TASKS = "select runaway(id) from range(1, 3, 1, 2) as t;";

  @TempDir Path home;
  private Session session;

  @BeforeEach
  void open() {
    session = TestEngine.session(home);
  }

  @AfterEach
  void close() throws IOException {
    session.close();
  }

  private void register(String language, String body) {
    String code =
        language.equals("java")
            ? "public class UDF { public long apply(long n) { %s } }"
            : "def apply(n: Long): Long = { %s }";
    session.run(
        "register ScriptUDF.`` as runaway where lang='%s' and code='''%s''';"
            .formatted(language, code.formatted(body)));
  }

  private static boolean isRunning() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .anyMatch(frame ->
            frame.getClassName().startsWith("weirfn.") && frame.getMethodName().equals("apply"));
  }

  private void assertCancelled(String query) throws Exception {
    CompletableFuture<Cancellation> started = new CompletableFuture<>();
    Progress progress =
        new Progress() {
          @Override
          public void scriptStarted(Cancellation cancellation) {
            started.complete(cancellation);
          }
        };
    Request request = new Request(new Source("test", query), Map.of(), Optional.empty(), progress);
    CompletableFuture<List<String>> run =
        CompletableFuture.supplyAsync(() -> TestEngine.rows(session, request));
    Waiting.until(() -> isRunning() || run.isDone());
    started.join().cancel();
    assertThatThrownBy(run::get).hasMessageContaining("the script was cancelled");
    Waiting.until(() -> !isRunning());
    assertThat(TestEngine.rows(session, "select sum(id) as n from range(4) as t;"))
        .containsExactly("{\"n\":6}");
  }

  @Test
  void aLoopInATask() throws Exception {
    register("java", "while (n != 0) { n = n * 3 | 1; } return n;");
    assertCancelled(IN_TASKS);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          java  @ while (true) {}
          java  @ return n > 200 ? 1 : apply(n + 1) + apply(n + 2);
          java  @ while (true) { try { Thread.sleep(50); } catch (Exception ignored) {} }
          java  @ while (true) { try { synchronized (this) { while (n != 0) { n |= 1; } } } catch (Throwable ignored) {} }
          java  @ return java.util.stream.LongStream.iterate(n, last -> last + 1).sum();
          scala @ var left = n; while (left != 0) left |= 1; left
          scala @ Iterator.continually(n).sum
          scala @ while (true) { try Thread.sleep(50) catch { case _: Throwable => } }; n
          """)
  void everyWayNeverToReturn(String language, String body) throws Exception {
    register(language, body);
    assertCancelled(IN_TASKS);
  }

  @Test
  @Tag("long")
  void aLoopOnAConstantWhichIsComputedWhilePlanning() throws Exception {
    register("java", "while (n != 0) { n = n * 3 | 1; } return n;");
    assertCancelled("select runaway(1) as t;");
  }

  @Test
  @Tag("long")
  void aLoopInAStreamThatIsKilled() throws Exception {
    register("java", "while (n != 0) { n = n * 3 | 1; } return n;");
    session.run(
        """
        set streamName="stuck";
        select * from range(1, 3) as numbers;
        load replay.`numbers` where rowsPerBatch="1" as arriving;
        select runaway(id) as n from arriving as results;
        save append results as memory.`never`;
        """);
    Waiting.until(RunawayFunctionsTest::isRunning);
    session.run("!kill stuck;");
    assertThat(session.streams()).isEmpty();
    Waiting.until(() -> !isRunning());
  }

  @Test
  void endlessRecursionNamesItsRemedy() {
    register("java", "return apply(n + 1) + 1;");
    assertThat(TestEngine.error(session, IN_TASKS))
        .contains("function 'runaway' failed: java.lang.StackOverflowError", "-Xss");
  }
}

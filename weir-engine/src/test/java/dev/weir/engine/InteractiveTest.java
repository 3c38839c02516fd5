package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.completion.Suggestion;
import dev.weir.engine.script.Cancellation;
import dev.weir.engine.script.Progress;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a shell or an editor needs of a session: cancelling, completing and lasting variables. */
@Timeout(120)
class InteractiveTest {
  private Session session;

  @BeforeEach
  void open(@TempDir Path home) {
    session = TestEngine.session(home);
  }

  @AfterEach
  void close() throws IOException {
    session.close();
  }

  /** Runs a script, and cancels it from another thread a moment after its first statement. */
  private void assertCancelled(String script) {
    Progress progress =
        new Progress() {
          private Cancellation cancellation;

          @Override
          public void scriptStarted(Cancellation given) {
            cancellation = given;
          }

          @Override
          public void statementEnded(int line, Duration took) {
            if (line == 1) {
              CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(cancellation::cancel);
            }
          }
        };
    Request request = new Request(new Source("test", script), Map.of(), Optional.empty(), progress);
    assertThatThrownBy(() -> TestEngine.rows(session, request))
        .hasMessageContaining("the script was cancelled");
  }

  @Test
  void aCancelledSaveKeepsTheOldDataAndTheSession() {
    session.run("select 'old' as text as t; save t as parquet.`out`;");
    assertCancelled(
        """
        select sleep(600000) as text from range(2) as slow;
        save overwrite slow as parquet.`out`;
        select 1 as never;\
        """);
    assertThat(TestEngine.error(session, "select * from never;")).contains("never");
    assertThat(TestEngine.rows(session, "load parquet.`out` as t;"))
        .containsExactly("{\"text\":\"old\"}");
  }

  @Test
  void aStreamThatIsWaitedForIsCancelledToo() {
    assertCancelled(
        """
        select id from range(2) as t;
        load replay.`t` as stream;
        select sleep(600000) as text from stream as slow;
        save append slow as memory.`out` where until="end";\
        """);
    assertThat(TestEngine.rows(session, "!show jobs;")).isEmpty();
  }

  @Test
  void variablesLastOnlyWhenAskedTo() {
    session.run("set first=1;");
    session = session.conversation();
    session.run("set second=2;");
    assertThat(TestEngine.rows(session, "select '$first $second' as seen as t;"))
        .containsExactly("{\"seen\":\"$first 2\"}");
  }

  @Test
  void variableWhoseSetFailedIsUndefinedInTheNextInput() {
    session = session.conversation();
    assertThatThrownBy(() -> session.run("set day=\"WEIR_NOT_SET\" where type=\"env\";"))
        .hasMessageContaining("is not set");
    assertThatThrownBy(() -> session.run("set n=`select length('${day}')` where type=\"sql\";"))
        .hasMessageContaining("undefined variable 'day'");
  }

  private List<String> completions(String marked) {
    return session.complete(marked.replace("^", ""), marked.indexOf('^')).stream()
        .map(Suggestion::word)
        .toList();
  }

  @Test
  void completionFollowsTheStatement() {
    session.run(
        "select 1 as quantity, 2 as price as sales; select 3 as quota as plans; set region='n' where scope='session';");
    assertThat(completions("select 1; LO^")).containsExactly("load");
    assertThat(completions("load par^")).containsExactly("parquet");
    assertThat(completions("load csv.`a;b` where header='true' and infer^"))
        .containsExactly("inferSchema");
    assertThat(completions("save overwrite sa^")).containsExactly("sales");
    assertThat(completions("run sales as DataS^")).containsExactly("DataSummary");
    assertThat(completions("select qu^ from sales"))
        .contains("quantity", "quarter")
        .doesNotContain("quota");
    assertThat(completions("select * from sales join p^")).containsExactly("plans");
    assertThat(completions("select '${reg^")).containsExactly("region");
    assertThat(completions("!des^")).containsExactly("desc");
    assertThat(completions("select 'qu^")).isEmpty();
  }
}

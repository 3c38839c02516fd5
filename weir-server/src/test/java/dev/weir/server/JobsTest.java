package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JobsTest {
  private static final String ENDLESS =
      "select sum(hash(id)) as n from range(0, 1000000000000, 1, 64) as t;";

  private final Client ann = TestServer.newUser();
  private final Client bob = TestServer.newUser();

  @AfterEach
  void stopEverything() {
    ann.post("/user/logout");
  }

  private JsonNode awaitJobs(int count) {
    Client.eventually(() -> assertThat(ann.post("/runningjobs").json()).hasSize(count));
    return ann.post("/runningjobs").json();
  }

  private static void awaitTasks(Client user, String job) {
    Client.eventually(() ->
        assertThat(
                user.run("!show jobs/v2/" + job + ";")
                    .json()
                    .at("/0/activeJobs/0/numActiveTasks")
                    .asInt())
            .isPositive());
  }

  @Test
  void hugeQueryStarvesNobodyAndIsItsOwnersAlone() {
    CompletableFuture<Client.Reply> running =
        ann.start(
            "set n=`"
                + ENDLESS.replace(" as t;", "")
                + "` where type=\"sql\"; save overwrite command as json.`never`;",
            "jobName",
            "huge");
    awaitTasks(ann, "huge");
    String id = awaitJobs(1).fieldNames().next();
    assertThat(bob.rows("select count(*) as n from range(1000) as t;")).isEqualTo("[{\"n\":1000}]");
    assertThat(ann.rows("select count(*) as n from range(1000) as t;")).isEqualTo("[{\"n\":1000}]");

    assertThat(bob.post("/runningjobs").body()).isEqualTo("{}");
    assertThat(bob.rows("!show jobs;")).isEqualTo("[]");
    assertThat(bob.rows("!show \"jobs/v2/" + id + "\";")).isEqualTo("[]");
    bob.post("/killjob", "groupId", id);
    bob.rows("!kill " + id + ";");
    assertThat(TestServer.ADMIN.post("/runningjobs").json().has(id)).isTrue();
    assertThat(running).isNotDone();

    assertThat(ann.post("/killjob", "jobName", "huge").body()).isEqualTo("{}");
    assertThat(running.join().body()).contains("the script was cancelled");
    assertThat(ann.home().resolve("never")).doesNotExist();
    assertThat(bob.rows("load _mlsql_.`log/0` as t;")).doesNotContain(id);
    assertThat(ann.rows("load _mlsql_.`log/0` as t;")).contains(id);
  }

  @Test
  void timeoutStopsTheScript() {
    assertThat(ann.error(ENDLESS, "timeout", "300")).contains("stopped by its timeout of 300 ms");
    assertThat(
            TestServer.ADMIN.error(
                "set x=`sleep 600` where type=\"shell\"; select 1;", "timeout", "300"))
        .contains("timeout");
  }

  @Test
  void fullQueueIsRefusedAndStillTakesAKill() {
    List<CompletableFuture<Client.Reply>> accepted =
        IntStream.range(0, 4).mapToObj(each -> ann.start(ENDLESS, "jobName", "many")).toList();
    awaitJobs(4);
    Client.Reply refused = ann.run("select 1;");
    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.body()).contains("2 scripts running and 2 waiting");
    assertThat(bob.rows("select 1 as n as t;")).isEqualTo("[{\"n\":1}]");
    ann.rows("!kill many;");
    assertThat(accepted).allSatisfy(reply -> assertThat(reply.join().body()).contains("cancelled"));
  }

  @Test
  void callerWhoLeavesCancelsTheScript() throws IOException {
    InputStream events =
        Client.send(
                ann.request("/weir/run", "sql", ENDLESS), HttpResponse.BodyHandlers.ofInputStream())
            .body();
    awaitJobs(1);
    events.close();
    awaitJobs(0);
  }

  @Test
  void largeRequestsAndResultsAreRefused() {
    assertThat(ann.run("--" + "x".repeat(1 << 20)).status()).isEqualTo(413);
    Client.Reply large = ann.run("select repeat('x', 1000) as x from range(5000) as t;");
    assertThat(large.status()).isEqualTo(413);
    assertThat(large.body()).contains("4 MB");
  }

  @Test
  void streamsAreListedLimitedAndStopped() {
    ann.rows(
        "select 1 as n as t; save overwrite t as json.`in`; load json.`in` where stream=\"true\" as s; set done=\"\";");
    assertThat(ann.error("select * from s as t;")).contains("this table is a stream");
    ann.rows("set streamName=\"one\"; save append s as memory.`a`;");
    ann.rows(
        "set streamName=\"two\"; save append s as json.`out` where checkpointLocation=\"ck\";",
        "sessionPerRequest",
        "true");
    assertThat(ann.run("save append s as memory.`b`;").status()).isEqualTo(429);
    assertThat(ann.post("/weir/streams").json().findValuesAsText("name"))
        .containsExactly("one", "two");
    assertThat(bob.post("/weir/streams").body()).isEqualTo("[]");
    Client.eventually(() -> assertThat(ann.rows("load json.`out` as t;")).isEqualTo("[{\"n\":1}]"));
    assertThat(TestServer.ADMIN.post("/metrics").body()).contains("stream=\"two\"");
    ann.rows("!kill two;");
    assertThat(awaitJobs(1).findValuesAsText("jobName")).containsExactly("one");
  }

  @Test
  void streamThatCannotComeBackSaysSo() {
    String events =
        ann.post(
                "/weir/run",
                "sql",
                """
                select 1 as n as t; save overwrite t as json.`in`; load json.`in` where stream="true" as s;
                save append s as memory.`seen` where until="end";
                select * from s join seen using (n) as joined;
                save append joined as json.`out` where checkpointLocation="ck";
                """)
            .body();
    assertThat(events)
        .contains(
            "will not come back after a restart, since what made the table 'seen' cannot be run again");
  }
}

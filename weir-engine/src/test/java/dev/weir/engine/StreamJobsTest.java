package dev.weir.engine;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@code stream_jobs.byzer} cannot show, since it needs ids or a second thread. */
@Timeout(value = 120, unit = SECONDS)
class StreamJobsTest {
  private static final String NUMBERS =
      """
      select id, timestamp_seconds(id) as ts from range(%d) as numbers;
      load replay.`numbers` as feed;
      """;

  @TempDir Path home;

  @Test
  void aSaveGivesItsJobWhichItsIdKills() throws Exception {
    try (Session session = TestEngine.session(home);
        Session other = TestEngine.session(home)) {
      String save = "save append feed as memory.`out` where checkpointLocation='shared';";
      List<String> row =
          TestEngine.rows(session, NUMBERS.formatted(1) + "set streamName='n';" + save);
      JsonNode job = new ObjectMapper().readTree(row.get(0));
      assertThat(row.get(0))
          .startsWith(
              "{\"owner\":\"ann\",\"jobType\":\"stream\",\"jobName\":\"n\",\"jobContent\":\"save feed as memory.`out`\"");
      assertThat(TestEngine.rows(session, "!show jobs;")).isEqualTo(row);

      String kill = "!kill " + job.get("groupId").asText() + ";";
      assertThat(TestEngine.rows(other, "!show jobs;")).isEmpty();
      assertThat(TestEngine.rows(other, kill).get(0)).contains("unknown running stream");
      assertThat(TestEngine.error(other, NUMBERS.formatted(1) + save))
          .contains("a running stream is using the checkpoint");

      assertThat(TestEngine.rows(session, kill).get(0)).contains("stopped");
      session.awaitStreams();
      assertThat(TestEngine.rows(session, "!show jobs;")).isEmpty();
    }
  }

  @Test
  void killingAStreamBeforeItsEndFiresNoWindowAndStopsItsScript() throws Exception {
    try (Session session = TestEngine.session(home)) {
      String script =
          NUMBERS.formatted(10_000)
              + """
              register WaterMarkInPlace.`feed` as feed where eventTimeCol="ts";
              select count(*) as n from feed group by window(ts, '1 day') as days;
              save append days as memory.`out` where until="end";
              """;
      CompletableFuture<String> error =
          CompletableFuture.supplyAsync(() -> TestEngine.error(session, script));
      while (TestEngine.rows(session, "!show jobs;").isEmpty()
          || TestEngine.rows(session, "!show progress/line-5;").isEmpty()) {
        assertThat(error).isNotDone();
      }
      assertThat(TestEngine.rows(session, "!show progress/line-5;").get(0)).contains("batchId");

      TestEngine.rows(session, "!kill line-5;");
      assertThat(error.get())
          .contains("the stream 'line-5' was stopped before it had read its input");
      assertThat(TestEngine.rows(session, "select * from out as result;")).isEmpty();
    }
  }
}

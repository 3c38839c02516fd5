package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A stream runs on while the server at its other end restarts, and loses and repeats nothing. */
@Tag("long")
@Timeout(600)
class RestartsTest {
  private static final int RESTARTS = 3;

  @TempDir Path home;

  @Test
  void ofTheBroker() throws Exception {
    TestBroker.create(2, "ticks", "tallies");
    try (Session session = TestEngine.session(home)) {
      session.run(
          """
          load kafka.`ticks` where kafka.bootstrap.servers="%1$s" and stream="true" and startingOffsets="earliest"
            and maxOffsetsPerTrigger="20" and valueFormat="json" and valueSchema="id int" as ticks;
          select 1 as k, count(*) as n, sum(id) as total from ticks as tally;
          save append tally as kafka.`tallies` where kafka.bootstrap.servers="%1$s"
            and mode="changelog" and idCols="k" and checkpointLocation="ck";
          """
              .formatted(TestBroker.ADDRESS));
      for (int round = 0; round < RESTARTS; round++) {
        int before = TestBroker.records("tallies").size();
        try (KafkaProducer<String, String> producer = TestBroker.producer(Map.of())) {
          for (int id = 200 * round; id < 200 * (round + 1); id++) {
            producer.send(new ProducerRecord<>("ticks", "" + id, "{\"id\":" + id + "}")).get();
          }
        }
        until(session, () -> TestBroker.records("tallies").size() > before);
        TestBroker.restart();
      }
      String last = "{\"k\":1,\"n\":600,\"total\":179700}";
      until(session, () -> TestBroker.records("tallies").getLast().value().equals(last));
    }
  }

  /** The other tests share their servers, so this one starts its own. */
  @Test
  void ofPostgreSqlAfterACrash() throws Exception {
    assumeTrue(System.getenv("WEIR_POSTGRESQL") != null, "needs a server");
    Process servers =
        new ProcessBuilder("../.ci/with-databases", "sh", "-c", "echo \"$WEIR_POSTGRESQL\"; cat")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (Session session = TestEngine.session(home)) {
      String url = servers.inputReader(UTF_8).readLine();
      session.run(
          """
          connect jdbc where url="%s" as db;
          select * from range(0, 60000, 1, 1) as numbers;
          load replay.`numbers` where rowsPerBatch="1000" as arriving;
          select id %% 7 as k, count(*) as n from arriving group by 1 as counts;
          save append arriving as jdbc.`db.numbers` where checkpointLocation="ck/numbers";
          save append counts as jdbc.`db.counts` where mode="changelog" and idCols="k" and checkpointLocation="ck/counts";
          """
              .formatted(url));
      for (int crash = 0; crash < RESTARTS; crash++) {
        long before = ask(url, "select count(*) from numbers");
        until(session, () -> ask(url, "select count(*) from numbers") > before);
        crash(url, servers);
      }
      assertThat(ask(url, "select count(*) from numbers")).as("work was left").isLessThan(60_000);
      until(session, () -> ask(url, "select sum(n) from counts") == 60_000);
      until(session, () -> ask(url, "select count(distinct id) from numbers") == 60_000);
      assertThat(ask(url, "select count(*) from numbers")).isEqualTo(60_000);
    } finally {
      servers.getOutputStream().close();
      servers.waitFor();
    }
  }

  /** When one of its processes dies, PostgreSQL ends all the others and recovers from its log. */
  private static void crash(String url, Process servers) throws Exception {
    try (Connection connection = DriverManager.getConnection(url)) {
      long backend = ask(connection, "select pg_backend_pid()");
      ProcessHandle process =
          servers.descendants().filter(each -> each.pid() == backend).findFirst().orElseThrow();
      process.destroyForcibly();
      process.onExit().get();
    }
  }

  private static void until(Session session, Callable<Boolean> condition) throws Exception {
    Waiting.until(() -> {
      session.failIfStreamFailed();
      return condition.call();
    });
  }

  /** Waits for a server that is down. */
  private static long ask(String url, String query) throws Exception {
    AtomicLong answer = new AtomicLong();
    Waiting.until(() -> {
      try (Connection connection = DriverManager.getConnection(url)) {
        answer.set(ask(connection, query));
        return true;
      } catch (SQLException down) {
        return false;
      }
    });
    return answer.get();
  }

  private static long ask(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }
}

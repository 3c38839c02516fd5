package dev.weir.engine;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.Aggregator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class JavaApiTest {
  public static final class Counter extends ScalarFunction {
    long next;

    Counter(long first) {
      next = first;
    }

    public long eval(long ignored) {
      return next++;
    }
  }

  public record Modulo(long divisor) implements UDF1<Long, Long> {
    @Override
    public Long call(Long value) {
      return value % divisor;
    }
  }

  public static final class CappedSum extends Aggregator<Long, Long, Long> {
    private final long cap;

    CappedSum(long cap) {
      this.cap = cap;
    }

    @Override
    public Long zero() {
      return 0L;
    }

    @Override
    public Long reduce(Long sum, Long value) {
      return sum + value;
    }

    @Override
    public Long merge(Long sum, Long other) {
      return sum + other;
    }

    @Override
    public Long finish(Long sum) {
      return Math.min(sum, cap);
    }

    @Override
    public Encoder<Long> bufferEncoder() {
      return Encoders.LONG();
    }

    @Override
    public Encoder<Long> outputEncoder() {
      return Encoders.LONG();
    }
  }

  public record Holding(Thread thread) implements UDF1<Long, String> {
    @Override
    public String call(Long value) {
      return thread.getName();
    }
  }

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

  private List<String> rowsOf(String query) {
    session.run(query + " as answer;");
    return session.table("answer").collectAsList().stream().map(Row::toString).toList();
  }

  @Test
  void eachTaskGetsACopyOfTheInstanceAsItWasRegistered() {
    Counter counter = new Counter(10);
    session.register("counter", counter);
    counter.next = 99;
    assertThat(rowsOf("select counter(id) as n from range(0, 4, 1, 2)"))
        .containsExactly("[10]", "[11]", "[10]", "[11]");
  }

  @Test
  void instancesOfOneClassStayApart() {
    session.register("parity", new Modulo(2));
    session.register("third", new Modulo(3));
    session.register("capped", new CappedSum(5));
    assertThat(
            rowsOf(
                "select parity(id), third(id), capped(id) from range(7) where id % 3 = 0 group by parity(id), third(id) order by 1"))
        .containsExactly("[0,0,5]", "[1,0,3]");
  }

  @Test
  void refusesWhatTasksCouldNotCopy() {
    assertThatThrownBy(() -> session.register("f", new Holding(Thread.currentThread())))
        .isInstanceOf(ScriptException.class)
        .hasMessageContainingAll(
            "function 'f' cannot be registered", "java.lang.Thread is not serializable");
    assertThatThrownBy(() -> session.register("f", (UDF1<Long, Long>) value -> value))
        .hasMessageContaining("cannot be a lambda");
  }

  @Test
  void aLastQueryIsDefinedAndNotComputed() {
    session.run("select 1 / (id - id) as x from range(1) as broken;");
    assertThat(session.table("broken").columns()).containsExactly("x");
    assertThatThrownBy(() -> session.table("borken"))
        .isInstanceOf(ScriptException.class)
        .hasMessageContaining("unknown table 'borken'; did you mean 'broken'?");
  }

  @Test
  void aTableThatEndsIsDeliveredAtOnce() throws IOException {
    session.run(
        """
        select * from values ('x'), ('x') as v(page) as visits;
        load replay.`visits` where rowsPerBatch="1" as feed;
        select page, count(*) as hits from feed group by page as hits;
        """);
    List<Change> changes = new ArrayList<>();
    try (Subscription replay = session.subscribe("hits", changes::add);
        Subscription batch = session.subscribe("visits", changes::add)) {
      assertThat(replay.await(Duration.ZERO) && batch.await(Duration.ZERO)).isTrue();
    }
    assertThat(changes)
        .map(change -> change.batch() + " " + change.adds() + " " + change)
        .containsExactly(
            "0 true +I[x, 1]",
            "1 false -U[x, 1]",
            "1 true +U[x, 2]",
            "0 true +I[x]",
            "0 true +I[x]");
    assertThat(changes.get(2).row().<Long>getAs("hits")).isEqualTo(2);
  }

  private void countFiles() throws IOException {
    Files.createDirectory(home.resolve("in"));
    arrive("first.json");
    session.run(
        "load json.`in` where stream='true' and schema='n int' as feed; select count(*) as n from feed as total;");
  }

  private void arrive(String file) throws IOException {
    Files.move(
        Files.writeString(home.resolve(file), "{\"n\":1}\n"), home.resolve("in").resolve(file));
  }

  @Test
  void aStreamRunsOnUntilItIsClosed() throws Exception {
    countFiles();
    BlockingQueue<Change> changes = new LinkedBlockingQueue<>();
    Subscription subscription = session.subscribe("total", changes::add);
    try (subscription) {
      assertThat(changes.poll(60, SECONDS)).hasToString("+I[1]");
      arrive("second.json");
      assertThat(changes.poll(60, SECONDS)).hasToString("-U[1]");
      assertThat(changes.poll(60, SECONDS)).hasToString("+U[2]");
      assertThat(subscription.await(Duration.ZERO)).isFalse();
    }
    assertThat(subscription.await(Duration.ZERO)).isTrue();
  }

  @Test
  void aListenersFailureEndsTheWait() throws IOException {
    countFiles();
    try (Subscription subscription =
        session.subscribe(
            "total",
            change -> {
              throw new IllegalStateException("the disk is full");
            })) {
      assertThatThrownBy(() -> subscription.await(Duration.ofMinutes(1)))
          .isInstanceOf(ScriptException.class)
          .hasMessageContaining("the disk is full");
    }
  }
}

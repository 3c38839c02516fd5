package dev.weir.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Ends a real JVM in mid-stream, and checks that the next run loses and repeats nothing. */
@Timeout(value = 10, unit = MINUTES)
class InterruptedStreamsTest {
  private static final int FILES = 30;
  private static final int EVENTS_PER_FILE = 50;
  private static final int KILLS = 3;

  private static final String QUERIES =
      """
      load json.`in` where schema="k int, v int, at bigint" and stream="%s" and maxFilesPerTrigger="1" as raw;
      select k, v, timestamp_seconds(at) as ts from raw as events;
      register WaterMarkInPlace.`events` as events where eventTimeCol="ts" and delayThreshold="5 seconds";
      select k, count(*) as n, sum(v) as total from events group by k as totals;
      select window.start, k, sum(v) as total, count(distinct v) as kinds
      from events group by window(ts, '15 seconds'), k as windows;
      """;
  private static final String SAVES =
      QUERIES.formatted(true)
          + """
          save append totals as json.`changes` where mode="changelog" and checkpointLocation="ck/changes" %1$s;
          save append windows as parquet.`fired` where checkpointLocation="ck/fired" %1$s;
          """;
  private static final String COMPARISON =
      QUERIES.formatted(false)
          + """
          load json.`changes` as changes;
          load parquet.`fired` as fired;
          select k, n, total from changes where _op like '+%'
          except all select k, n, total from changes where _op like '-%' as applied;
          select (select sum(n) from applied) as events,
            (select count(*) - count(distinct _op, _batch, k) from changes) as repeated,
            (select count(*) from ((table applied except all table totals)
                         union all (table totals except all table applied))) as wrong_totals,
            (select count(*) from ((table fired except all table windows)
                         union all (table windows except all table fired))) as wrong_windows
          as result;
          """;

  private final Random random = new Random(20250301);
  @TempDir Path folder;
  private Process weir;

  @BeforeEach
  void writeEvents() throws Exception {
    Weir.build();
    Files.createDirectories(folder.resolve("tmp"));
    Path in = Files.createDirectories(folder.resolve("in"));
    for (int file = 0; file < FILES; file++) {
      StringBuilder events = new StringBuilder();
      for (int event = 0; event < EVENTS_PER_FILE; event++) {
        events.append(
            "{\"k\":%d,\"v\":%d,\"at\":%d}\n"
                .formatted(random.nextInt(12), random.nextInt(9), 10 * file + random.nextInt(14)));
      }
      Files.setLastModifiedTime(
          Files.writeString(in.resolve(file + ".json"), events),
          FileTime.fromMillis(1000L * (file + 1)));
    }
  }

  @AfterEach
  void leaveNoProcess() {
    if (weir != null) {
      weir.destroyForcibly();
    }
  }

  @Test
  void killedAtRandomMoments() throws Exception {
    for (int kill = 0; kill < KILLS; kill++) {
      start(SAVES.formatted(""), "");
      awaitMoreOutput("changes");
      awaitMoreOutput("fired");
      Thread.sleep(random.nextInt(500));
      assertThat(weir.destroyForcibly().waitFor()).as(errors()).isEqualTo(128 + 9);
    }
    finishAndCompare();
  }

  /** A test's process may have been told to ignore Ctrl-C, so this sends the signal beside it. */
  @Test
  void askedToStopOnATerminal() throws Exception {
    start(SAVES.formatted("and until='end'"), "-Dweir.terminal=true");
    awaitMoreOutput("changes");
    while (!errors().contains("rows/s")) {
      pause();
    }
    weir.toHandle().destroy();

    assertThat(weir.waitFor()).as(errors()).isEqualTo(128 + 15);
    assertThat(errors()).containsPattern("line-7: [\\d,]+ rows/s.* keys, 0 late");
    assertThat(errors().replaceAll("[^\n]*\r\033\\[K", ""))
        .as("what stays on the screen")
        .isEqualTo("note: stopping after the present batch; Ctrl-C again stops at once\n");
    assertThat(folder.resolve("fired")).as("the next statement's output").doesNotExist();
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
    finishAndCompare();
  }

  private void start(String script, String javaOptions) throws IOException {
    Files.writeString(folder.resolve("streams.byzer"), script);
    weir =
        Weir.command(
                Weir.CHECKOUT.resolve("bin/weir"),
                folder,
                Map.of(
                    "WEIR_JAVA_OPTS",
                    "-Djava.io.tmpdir=" + folder.resolve("tmp") + " " + javaOptions),
                "run",
                "streams.byzer")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(folder.resolve("errors").toFile())
            .start();
  }

  private String errors() throws IOException {
    return Files.readString(folder.resolve("errors"));
  }

  private void awaitMoreOutput(String output) throws Exception {
    long before = filesIn(output);
    while (filesIn(output) <= before) {
      pause();
    }
  }

  private void pause() throws Exception {
    assertThat(weir.isAlive()).as(errors()).isTrue();
    Thread.sleep(10);
  }

  private long filesIn(String output) {
    File[] files = folder.resolve(output).toFile().listFiles();
    return files == null
        ? 0
        : Stream.of(files).filter(file -> file.getName().matches("[^._].*")).count();
  }

  private void finishAndCompare() throws Exception {
    long written = filesIn("changes");
    Files.writeString(
        folder.resolve("finish.byzer"), SAVES.formatted("and until='end'") + COMPARISON);
    Weir run = Weir.run(folder, "run", "finish.byzer", "--format", "jsonl");
    assertThat(run.out().strip())
        .as(run.err())
        .isEqualTo(
            "{\"events\":" + FILES * EVENTS_PER_FILE + ",\"repeated\":0,\"wrong_totals\":0,\"wrong_windows\":0}");
    assertThat(run.err()).contains("resuming from the checkpoint").doesNotContain("rows/s");
    assertThat(filesIn("changes")).as("the stream had work left").isGreaterThan(written);
  }
}

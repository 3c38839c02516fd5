package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a JVM that streams into databases and Delta tables, and checks that they end up with each
 * row once.
 */
class KilledTableStreamsTest {
  private static final int FILES = 12;
  private static final int KILLS = 2;

  private static final String QUERIES =
      """
      load json.`in` where schema="k int, v int" and stream="%s" and maxFilesPerTrigger="1" as events;
      select k, sum(v) as total from events group by k having total %% 3 > 0 as totals;
      """;

  /** Takes a number, the start of a target, and further options. */
  private final Random random = new Random(20250302);

  private final String table = "killed_" + System.nanoTime();
  private final List<String> urls =
      Stream.concat(Stream.of("jdbc:h2:./shop"), Servers.urls().stream()).toList();

  @TempDir Path folder;

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void tablesEqualTheirQueries() throws Exception {
    Weir.build();
    Files.writeString(folder.resolve("streams.byzer"), saves(""));
    for (int kill = 0; kill < KILLS; kill++) {
      arrive();
      killInMidStream();
    }
    arrive();
    StringBuilder finish = new StringBuilder(saves("and until='end'"));
    finish.append(QUERIES.formatted(false)).append("select * from totals limit 0 as wrong;\n");
    IntStream.rangeClosed(0, urls.size())
        .forEach(store ->
            finish.append(
                """
                load %1$s_totals` as saved_totals;
                load %1$s_events` as saved_events;
                select * from wrong
                union all (table totals except all table saved_totals) union all (table saved_totals except all table totals)
                union all (table events except all table saved_events) union all (table saved_events except all table events)
                as wrong;
                """
                    .formatted(target(store))));
    finish.append(
        "select count(*) as wrong, (select count(*) from saved_events) as events from wrong;");
    Files.writeString(folder.resolve("finish.byzer"), finish);

    Weir run =
        Weir.run(
            Weir.CHECKOUT.resolve("bin/weir"),
            folder,
            quickStart(),
            "run",
            "finish.byzer",
            "--format",
            "jsonl",
            "--jar",
            Servers.mariaDbDriver());
    assertThat(run.out().strip())
        .as(run.err())
        .isEqualTo("{\"wrong\":0,\"events\":" + 20 * FILES + "}");
    assertThat(run.err()).contains("resuming from the checkpoint");
  }

  private String saves(String options) {
    return QUERIES.formatted(true)
        + IntStream.range(0, urls.size())
            .mapToObj(db -> "connect jdbc where url='%s' as db%d;\n".formatted(urls.get(db), db))
            .collect(Collectors.joining())
        + IntStream.rangeClosed(0, urls.size())
            .mapToObj(store ->
                """
                save append totals as %2$s_totals` where mode="changelog" and idCols="k"
                  and checkpointLocation="ck/totals%1$d" %3$s;
                save append events as %2$s_events` where checkpointLocation="ck/events%1$d" %3$s;
                """
                    .formatted(store, target(store), options))
            .collect(Collectors.joining());
  }

  /** Delta comes after the databases, since its first batch is the slowest. */
  private String target(int store) {
    return store < urls.size() ? "jdbc.`db" + store + "." + table : "delta.`" + table;
  }

  private void arrive() throws IOException {
    Path in = Files.createDirectories(folder.resolve("in"));
    for (int file = 0; file < FILES / (KILLS + 1); file++) {
      Files.write(
          Files.createTempFile(in, "events", ".json"),
          Stream.generate(
                  () -> "{\"k\":%d,\"v\":%d}".formatted(random.nextInt(12), random.nextInt(9)))
              .limit(20)
              .toList());
    }
  }

  /** The streams start one after another, so each is at another point when the last has written. */
  private void killInMidStream() throws Exception {
    Path errors = folder.resolve("errors");
    long before = batchesOfLastChangelog();
    Process weir =
        Weir.command(
                Weir.CHECKOUT.resolve("bin/weir"),
                folder,
                quickStart(),
                "run",
                "streams.byzer",
                "--jar",
                Servers.mariaDbDriver())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(errors.toFile())
            .start();
    try {
      while (batchesOfLastChangelog() == before) {
        assertThat(weir.isAlive()).as(Files.readString(errors)).isTrue();
        Thread.sleep(10);
      }
      Thread.sleep(random.nextInt(1500));
    } finally {
      weir.destroyForcibly();
    }
    assertThat(weir.waitFor()).as(Files.readString(errors)).isEqualTo(128 + 9);
  }

  private long batchesOfLastChangelog() {
    String[] commits =
        folder.resolve("ck/totals" + urls.size() + "/_checkpoint/commits").toFile().list();
    return commits == null ? 0 : Stream.of(commits).filter(name -> name.matches("\\d+")).count();
  }

  /** A killed process cannot remove its scratch folder, so that lies in the test's. */
  private Map<String, String> quickStart() {
    return Map.of("WEIR_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder);
  }
}

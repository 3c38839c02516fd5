package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages one part of a checkpoint at a time. Its stream must say so, or go on as if it had not.
 */
class DamagedCheckpointTest {
  private static final String STREAM =
      """
      load json.`in` where schema="k int, at bigint" and stream="true" and maxFilesPerTrigger="1" as raw;
      select k, timestamp_seconds(at) as ts from raw as events;
      register WaterMarkInPlace.`events` as events where eventTimeCol="ts" and delayThreshold="5 seconds";
      select unix_seconds(window.start) as start, k, count(*) as n from events group by window(ts, '30 seconds'), k as windows;
      save append windows as json.`run/out` where checkpointLocation="run/ck" and until="%s";
      """;
  private static final String RESUME =
      STREAM.formatted("end") + "load json.`run/out` as t; select * from t order by start, k as t;";

  private final Random random = new Random(20250303);
  @TempDir Path home;
  private Path checkpoint;
  private List<String> expected;

  private interface Damage {
    void apply(Path file) throws IOException;
  }

  private void runUpTo(int batches) throws IOException {
    IntStream.range(0, batches).forEach(this::arrive);
    rows(STREAM.formatted("caughtUp"));
    FileUtils.copyDirectory(home.resolve("run").toFile(), home.resolve("intact").toFile());
    arrive(batches);
    checkpoint = home.resolve("run/ck/_checkpoint");
    expected = rows(RESUME);
    restore();
  }

  private void arrive(int number) {
    try {
      Path file = Files.createDirectories(home.resolve("in")).resolve(number + ".json");
      Files.write(
          file,
          IntStream.range(0, 6)
              .mapToObj(key -> "{\"k\":%d,\"at\":%d}".formatted(key, 10 * number + key))
              .toList());
      Files.setLastModifiedTime(file, FileTime.fromMillis(1000L * (number + 1)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void restore() throws IOException {
    FileUtils.deleteDirectory(home.resolve("run").toFile());
    FileUtils.copyDirectory(home.resolve("intact").toFile(), home.resolve("run").toFile());
  }

  private List<String> rows(String script) throws IOException {
    try (Session session = TestEngine.session(home)) {
      return TestEngine.rows(session, script);
    }
  }

  /** Returns the error, or nothing if the stream recovered. */
  private String resumeAfter(Damage damage, Path file) throws IOException {
    damage.apply(file);
    try {
      assertThat(rows(RESUME)).as(file.toString()).isEqualTo(expected);
      return "";
    } catch (ScriptException refused) {
      assertThat(refused.getMessage())
          .as(file.toString())
          .containsPattern("checkpoint.*(another checkpointLocation|newer Weir)");
      return refused.getMessage();
    } finally {
      restore();
    }
  }

  private static Damage flipping(int place, int bit) {
    return file -> {
      byte[] bytes = Files.readAllBytes(file);
      bytes[place] ^= (byte) (1 << bit);
      Files.write(file, bytes);
    };
  }

  private static void truncate(Path file) throws IOException {
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
  }

  private static void remove(Path file) throws IOException {
    FileUtils.forceDelete(file.toFile());
  }

  @Test
  void sparksOwnLogsAreGuardedToo() throws IOException {
    runUpTo(2);
    Path offsets = checkpoint.resolve("offsets/1");
    int digit = Files.readString(offsets).indexOf("logOffset\":1") + "logOffset\":".length();
    assertThat(resumeAfter(flipping(digit, 0), offsets)).contains("offsets/1 is damaged");
    assertThat(resumeAfter(DamagedCheckpointTest::remove, checkpoint.resolve("offsets")))
        .containsPattern("offsets/\\d is missing");
    assertThat(resumeAfter(DamagedCheckpointTest::remove, checkpoint.resolve("sources/0/1")))
        .contains("sources/0/1 is missing");
    assertThat(resumeAfter(DamagedCheckpointTest::remove, checkpoint.resolve("commits/1")))
        .isEmpty();
  }

  /** Spark compacts a source's log at the tenth batch. */
  @Test
  @Tag("long")
  void everyFileCutFlippedOrMissing() throws IOException {
    runUpTo(11);
    List<Path> parts;
    try (Stream<Path> all = Files.walk(checkpoint)) {
      // Those of the batches between are like their neighbours.
      parts =
          all.skip(1)
              .filter(part -> !part.getFileName().toString().matches("[1-8](\\.state)?"))
              .sorted()
              .toList();
    }
    assertThat(parts).hasSizeGreaterThan(20);
    for (Path part : parts) {
      resumeAfter(DamagedCheckpointTest::remove, part);
      if (Files.isRegularFile(part)) {
        resumeAfter(DamagedCheckpointTest::truncate, part);
        for (int flip = 0; flip < 3; flip++) {
          resumeAfter(flipping(random.nextInt((int) Files.size(part)), random.nextInt(8)), part);
        }
      }
    }
  }

  @Test
  @Tag("long")
  void everyByteOfTheFrameOfAStateFile() throws IOException {
    runUpTo(2);
    Path state;
    try (Stream<Path> all = Files.walk(checkpoint)) {
      state = all.filter(file -> file.endsWith("0/1.state")).findFirst().orElseThrow();
    }
    int size = (int) Files.size(state);
    for (int place = 0; place < size; place = place == 24 ? size - 12 : place + 1) {
      assertThat(resumeAfter(flipping(place, 0), state)).contains("1.state is damaged");
    }
  }
}

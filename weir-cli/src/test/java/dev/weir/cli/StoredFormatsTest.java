package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Starts a server on each state folder that an earlier Weir left, with a user's model and
 * checkpoints in it. Those are never changed; {@code -Dstored=NAME} adds one from this Weir.
 */
@Tag("long")
@Timeout(600)
class StoredFormatsTest {
  private static final Path STORED = Path.of("src/test/stored");
  private static final String SCRIPT =
      """
      set unit="km" where scope="application";
      select id % 4 as stops, if(id % 4 < 2, 'short', 'long') as kind from range(0, 40, 1, 1) as trips;
      train trips as RandomForest.`model` where featureCols="stops" and labelCol="kind" and numTrees="2";
      register RandomForest.`model` as kind where scope="application";

      register ScriptUDF.`` as longest where lang="java" and code='''
      import org.apache.flink.table.functions.AggregateFunction;
      public class Longest extends AggregateFunction<Long, Longest.Seen> {
        public static class Seen { public long most; }
        public Seen createAccumulator() { return new Seen(); }
        public void accumulate(Seen seen, long km) { seen.most = Math.max(seen.most, km); }
        public Long getValue(Seen seen) { return seen.most; }
      }''';
      load json.`rides.json` as history;
      load replay.`history` where rowsPerBatch="2" as arriving;
      select km, timestamp_seconds(at) as ts from arriving as rides;
      register WaterMarkInPlace.`rides` as rides where eventTimeCol="ts" and delayThreshold="0 seconds";
      select unix_seconds(window.start) as start, sum(km) as km, count(distinct km) as kinds, longest(km) as longest
      from rides group by window(ts, '1 minute') as minutes;
      save append minutes as json.`minutes` where checkpointLocation="checkpoint";
      """;
  private static final String EARLIER_RIDES =
      """
      {"at":1,"km":3}
      {"at":61,"km":9}
      {"at":62,"km":4}
      {"at":63,"km":4}
      """;

  /** The first is late by the stored watermark, and the last fires the stored window. */
  private static final String LATER_RIDES =
      """
      {"at":2,"km":100}
      {"at":64,"km":4}
      {"at":121,"km":1}
      """;

  @TempDir Path folder;
  private Path state;
  private String token;
  private Process server;
  private String link;

  @BeforeEach
  void addUser() throws Exception {
    Weir.build();
    state = folder.resolve("state");
    Files.writeString(
        folder.resolve("weir.toml"), "[roles.engineer]\nmay = [\"code\", \"share\"]\n");
    token = weir("", "user", "add", "ann", "--role", "engineer", "--config", "weir.toml");
  }

  @AfterEach
  void leaveNoProcess() throws InterruptedException {
    if (server != null) {
      server.destroyForcibly().waitFor();
    }
  }

  static List<Path> stored() throws IOException {
    try (Stream<Path> entries = Files.list(STORED)) {
      return entries.filter(Files::isDirectory).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("stored")
  @DisabledIfSystemProperty(named = "stored", matches = ".+")
  void allOfItOpens(Path stored) throws Exception {
    FileUtils.copyDirectory(stored.toFile(), state.toFile());
    Files.writeString(
        state.resolve("homes/ann/rides.json"), LATER_RIDES, StandardOpenOption.APPEND);
    serve();
    assertThat(Files.readString(folder.resolve("log"))).doesNotContain("not back yet");
    assertThat(rows("select '${unit}' as unit, kind_label(0) as few, kind_label(3) as many as t;"))
        .isEqualTo("{\"unit\":\"km\",\"few\":\"short\",\"many\":\"long\"}");
    awaitCommit(3);
    assertThat(
            rows("load json.`minutes` as t; select start, km, kinds, longest from t order by 1;"))
        .isEqualTo(
            """
            {"start":0,"km":3,"kinds":1,"longest":3}
            {"start":60,"km":21,"kinds":2,"longest":9}\
            """);
  }

  @Test
  @EnabledIfSystemProperty(named = "stored", matches = ".+")
  void addThisVersion() throws Exception {
    Path stored = STORED.resolve(System.getProperty("stored"));
    assertThat(stored).doesNotExist();
    Files.writeString(
        Files.createDirectories(state.resolve("homes/ann")).resolve("rides.json"), EARLIER_RIDES);
    serve();
    rows(SCRIPT);
    awaitCommit(1);
    server.destroy();
    assertThat(server.waitFor()).isZero();
    Files.delete(state.resolve("audit.jsonl"));
    Files.delete(state.resolve("lock"));
    for (File file : FileUtils.listFiles(state.toFile(), null, true)) {
      assertThat(Files.readString(file.toPath(), ISO_8859_1))
          .doesNotContain(folder.getFileName().toString(), Weir.CHECKOUT.toString());
    }
    FileUtils.copyDirectory(state.toFile(), stored.toFile());
  }

  private void awaitCommit(int batch) throws Exception {
    while (!Files.exists(state.resolve("homes/ann/checkpoint/_checkpoint/commits/" + batch))) {
      assertThat(Files.readString(folder.resolve("log"))).doesNotContain("error");
      Thread.sleep(50);
    }
  }

  private Map<String, String> environment(String as) {
    return Map.of(
        "XDG_STATE_HOME",
        folder.resolve("own").toString(),
        "WEIR_TOKEN",
        as,
        "WEIR_JAVA_OPTS",
        "-Xmx1g -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder);
  }

  private void serve() throws IOException {
    String[] arguments = {"serve", "--port", "0", "--config", "weir.toml", "--state", "state"};
    server =
        Weir.command(Weir.CHECKOUT.resolve("bin/weir"), folder, environment(""), arguments)
            .redirectError(folder.resolve("log").toFile())
            .start();
    String line = server.inputReader(UTF_8).readLine();
    assertThat(line).as(Files.readString(folder.resolve("log"))).startsWith("Weir is serving ");
    link = line.substring("Weir is serving ".length());
  }

  private String rows(String script) throws Exception {
    Files.writeString(folder.resolve("a.byzer"), script);
    return weir(token, "run", "a.byzer", "--server", link, "--format", "jsonl");
  }

  private String weir(String as, String... arguments) throws Exception {
    Weir run = Weir.run(Weir.CHECKOUT.resolve("bin/weir"), folder, environment(as), arguments);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().strip();
  }
}

package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A standalone cluster gives the answers that this machine does. */
@Tag("long")
class ClusterIT {
  @TempDir static Path shared;
  private static Install install;
  private static Cluster cluster;

  @TempDir Path local;
  @TempDir Path remote;
  private int applicationsBefore;

  @BeforeAll
  static void start() throws Exception {
    install = Install.unpack(shared);
    cluster = new Cluster(shared.resolve("spark"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void startWorkers() throws Exception {
    cluster.fill();
    applicationsBefore = cluster.applications();
  }

  @AfterEach
  void theClusterDidTheWork() throws Exception {
    assertThat(cluster.applications()).isGreaterThan(applicationsBefore);
  }

  private static ProcessBuilder with(List<String> options, ProcessBuilder weir) {
    weir.command().addAll(options);
    return weir;
  }

  @ParameterizedTest
  @MethodSource(Cases.ALL)
  void aCaseGivesTheLocalAnswer(Path script) throws Exception {
    List<String> options = Cases.options(script);
    assertThat(Program.output(with(cluster.options(), install.run(remote, script, options))))
        .isEqualTo(Program.output(install.run(local, script, options)))
        .isEqualTo(Cases.expectedRows(script))
        .isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"batch, input", "batch, output", "stream, input", "stream, output"})
  void losingAWorkerChangesNoAnswer(String query, String moment) throws Exception {
    Path script =
        Files.writeString(
            remote.resolve("job.byzer"),
            Files.readString(Build.SCRIPTS.resolve("faults/stall.byzer"))
                + Files.readString(Build.SCRIPTS.resolve("faults/" + query + ".byzer")));
    Path stalled = remote.resolve("stalled");
    List<String> options = List.of("--set", "stalled=" + stalled, "--set", "moment=" + moment);
    try (Program run = new Program(with(cluster.options(), install.run(remote, script, options)))) {
      run.await(() -> Files.readString(stalled).endsWith("\n"));
      cluster.killWorker(Long.parseLong(Files.readString(stalled).strip()));
      assertThat(run.output())
          .hasSizeGreaterThan(10)
          .isEqualTo(Program.output(install.run(local, script, options)));
    }
  }

  @Test
  void aScriptThatGetsNoExecutorSaysSo() throws Exception {
    Path script = Files.writeString(remote.resolve("job.byzer"), "select sum(id) from range(9);");
    List<String> tooLarge = List.of("--conf", "spark.executor.memory=64g");
    List<String> options =
        cluster.options().stream().map(option -> option.replace("=5min", "=1s")).toList();
    try (Program run = new Program(with(options, install.run(remote, script, tooLarge)))) {
      run.await(() -> run.err().contains("still waiting for an executor"));
    }
  }

  @Test
  void javaThatTheClusterLacksIsExplained() throws Exception {
    Path script =
        Files.writeString(
            remote.resolve("job.byzer"),
            """
            register ScriptUDF.`` as f where lang="java" and code='''
            public class UDF { public boolean apply() { return ScopedValue.newInstance().isBound(); } }''';
            """);
    assertThat(Program.failure(1, install.run(remote, script, cluster.options())))
        .contains("ScopedValue", "compiled as Java 21");
  }

  @Test
  void productStatisticsGiveTheLocalRows() throws Exception {
    try (Broker broker = new Broker(shared.resolve("kafka"))) {
      List<String> shop =
          List.of("--set", "brokers=" + broker.address(), "--set", "folder=" + remote);
      Path fill = install.root().resolve("examples/product_stats_fill.byzer");
      Program.output(with(cluster.options(), install.run(remote, fill, shop)));
      Path script =
          Files.writeString(
              remote.resolve("job.byzer"),
              Files.readString(install.root().resolve("examples/product_stats.byzer"))
                  + "select * from saved order by stt, sku_id as result;");
      String database = System.getenv("WEIR_POSTGRESQL");
      assertThat(database).as("WEIR_POSTGRESQL, which .ci/long sets").isNotEmpty();

      List<String> expected =
          Program.output(install.run(local, script, shop, "--set", "until=end"));
      assertThat(expected).hasSizeGreaterThan(1000);
      for (String form : List.of("sql", "reduce")) {
        FileUtils.deleteDirectory(remote.resolve("checkpoint-by-" + form).toFile());
        List<String> variables =
            Stream.of("form=" + form, "database=" + database, "until=end", "batch=4000")
                .flatMap(variable -> Stream.of("--set", variable))
                .toList();
        ProcessBuilder weir = with(variables, install.run(remote, script, shop));
        assertThat(Program.output(with(cluster.options(), weir))).isEqualTo(expected);
      }
    }
  }

  @Test
  void aServerRunsTheCasesOnTheCluster() throws Exception {
    String extension = Build.EXTENSION_JAR.toString();
    ProcessBuilder serve = install.weir(remote, "serve", "--port", "0", "--jar", extension);
    try (Program server = new Program(with(cluster.options(), serve))) {
      server.await(() -> server.out().endsWith("\n"));
      String link = server.out().strip().replace("Weir is serving ", "");
      for (String name : List.of("functions", "aggregates", "python", "model", "extension")) {
        Path script = Cases.named(name);
        assertThat(Program.output(install.run(local, script, List.of("--server", link))))
            .isEqualTo(Cases.expectedRows(script));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Cases.ALL)
  void sparkSubmitRunsACase(Path script) throws Exception {
    ProcessBuilder submit =
        cluster.submit(
            remote, Build.SUBMIT_JAR.toString(), "run", script.toString(), "--format", "jsonl");
    assertThat(Program.output(with(Cases.options(script), submit)))
        .isEqualTo(Cases.expectedRows(script));
    assertThat(remote).isDirectoryNotContaining("glob:**.crc");
  }

  @Test
  void sparkSubmitRunsTheDriverOnAWorker() throws Exception {
    Path script =
        Files.writeString(
            remote.resolve("job.byzer"),
            Files.readString(Cases.named("functions")) + "save result as parquet.`/result`;");
    Program.output(
        cluster.submit(
            remote,
            "--deploy-mode",
            "cluster",
            "--conf",
            "spark.standalone.submit.waitAppCompletion=true",
            Build.SUBMIT_JAR.toString(),
            "run",
            script.toString(),
            "--home",
            remote.toString()));
    Path load =
        Files.writeString(
            local.resolve("load.byzer"), "select * from parquet.`/result` order by id;");
    assertThat(Program.output(install.run(local, load, List.of("--home", remote.toString()))))
        .isEqualTo(Cases.expectedRows(script));
  }

  @Test
  void sparkSubmitFailsWithTheScript() throws Exception {
    Files.writeString(remote.resolve("job.byzer"), "select 1 div (id - 7) from range(0, 9, 1, 2);");
    assertThat(
            Program.failure(
                1, cluster.submit(remote, Build.SUBMIT_JAR.toString(), "run", "job.byzer")))
        .contains("--> job.byzer, line 1");
  }
}

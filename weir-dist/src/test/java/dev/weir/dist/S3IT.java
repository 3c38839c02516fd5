package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps a script's files on S3, where a rename is a copy and a delete for each file. */
@Tag("long")
class S3IT {
  @TempDir static Path shared;
  private static Install install;
  private static S3Server s3;

  @TempDir Path folder;
  private final String home = S3Server.BUCKET + "/" + UUID.randomUUID();

  @BeforeAll
  static void start() throws Exception {
    install = Install.unpack(shared);
    s3 = new S3Server(shared.resolve("s3"));
  }

  @AfterAll
  static void stop() {
    s3.close();
  }

  private ProcessBuilder run(Path script, String... options) {
    ProcessBuilder weir = install.run(folder, script, s3.options(), options);
    weir.command().addAll(List.of("--home", home));
    weir.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    return weir;
  }

  private static Path script(String name) {
    return Build.SCRIPTS.resolve("s3/" + name + ".byzer");
  }

  private void assertRows(Path script, List<String> options) throws Exception {
    assertThat(Program.output(run(script, options.toArray(String[]::new))))
        .isNotEmpty()
        .isEqualTo(Cases.expectedRows(script));
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3/overwrite", "s3/delta", "cases/model", "cases/formats"})
  void aScriptGivesItsRows(String name) throws Exception {
    assertRows(Build.SCRIPTS.resolve(name + ".byzer"), List.of());
  }

  @Test
  void aStreamResumesFromItsCheckpoint() throws Exception {
    Program.output(run(script("stream"), "--set", "day=1"));
    assertRows(script("stream"), List.of("--set", "day=2"));
  }

  @Test
  void executorsGetTheConnector() throws Exception {
    try (Cluster cluster = new Cluster(shared.resolve("spark"))) {
      cluster.fill();
      assertRows(script("delta"), cluster.options());
      assertRows(Cases.named("model"), cluster.options());
      Program.output(run(script("stream"), "--set", "day=1"));
      assertRows(
          script("stream"),
          Stream.concat(cluster.options().stream(), Stream.of("--set", "day=2")).toList());
      assertThat(cluster.applications()).isEqualTo(3);
    }
  }

  @Test
  void anOverwriteThatFailsOrIsKilledLeavesOneWholeVersion() throws Exception {
    Path save = script("save_version");
    Path count = script("count_versions");
    Program.output(run(save, "--set", "version=1"));

    assertThat(Program.failure(1, run(save, "--set", "version=2 div (id - 50)")))
        .contains("Division by zero");
    assertThat(Program.output(run(count))).containsExactly("{\"version\":1,\"rows\":60}");

    try (FileSystem files = s3.files()) {
      try (Program killed = new Program(run(save, "--set", "version=3"))) {
        killed.await(() -> matches(files, "/table/.weir-save-*/old/*") > 0);
      }
      assertThat(matches(files, "/table/.weir-save-*/journal.json")).as("unfinished").isOne();
    }
    assertThat(Program.output(run(count))).containsExactly("{\"version\":3,\"rows\":60}");
  }

  private int matches(FileSystem files, String pattern) throws IOException {
    return files.globStatus(new org.apache.hadoop.fs.Path(home + pattern)).length;
  }
}

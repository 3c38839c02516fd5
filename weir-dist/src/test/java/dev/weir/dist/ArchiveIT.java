package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive as a user would, far from the checkout. */
class ArchiveIT {
  /** All that the launcher may use besides Java. macOS has each of them. */
  private static final String TOOLS =
      "bash cksum find grep ln ls mkdir mv paste readlink rm sleep touch tr";

  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  @TempDir static Path shared;
  private static Install install;

  @TempDir Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    install = Install.unpack(shared);
    chmod("a+rX", shared);
    chmod("a-w", install.root());
  }

  @AfterAll
  static void allowRemoval() throws Exception {
    chmod("u+w", shared);
  }

  private static void chmod(String mode, Path tree) throws Exception {
    Program.output(new ProcessBuilder("chmod", "-R", mode, tree.toString()));
  }

  @Test
  void oneFolderHoldsTheProgramAndTheLicensesOfItsLibraries() {
    assertThat(install.root().getParent().toFile().list()).contains(Build.NAME);
    assertThat(install.root().toFile().list())
        .containsExactlyInAnyOrder(
            "bin",
            "lib",
            "docs",
            "examples",
            "README.md",
            "README.zh-CN.md",
            "CONTRIBUTING.md",
            "CHANGELOG.md",
            "LICENSE",
            "THIRD-PARTY.txt");
    assertThat(install.root().resolve("THIRD-PARTY.txt"))
        .content()
        .contains("org.apache.spark:spark-sql_2.13", "org.postgresql:postgresql")
        .doesNotContain("Unknown license", "org.junit");
  }

  @Test
  void anOrdinaryUserRunsAReadOnlyInstallThroughALink() throws Exception {
    Path path = Files.createDirectory(folder.resolve("path"));
    Path home = Files.createDirectory(folder.resolve("my home"));
    chmod("a+rwX", folder);
    for (String tool : TOOLS.split(" ", -1)) {
      Files.createSymbolicLink(path.resolve(tool), onPath(tool));
    }
    Files.createSymbolicLink(path.resolve("java"), Path.of(Build.JAVA));
    Files.createSymbolicLink(folder.resolve("current"), install.root().resolve("bin/weir"));
    Files.createSymbolicLink(path.resolve("weir"), Path.of("../current"));
    Path script = Files.copy(Cases.named("functions"), home.resolve("job.byzer"));

    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    command.addAll(List.of("/usr/bin/env", "-i", "PATH=" + path, "HOME=" + home));
    command.add("WEIR_JAVA_OPTS=-Xlog:class+load:file=classes.log " + Install.QUICK_JVM);
    command.addAll(List.of("weir", "run", "job.byzer", "--format", "jsonl"));
    ProcessBuilder weir = new ProcessBuilder(command).directory(home.toFile());

    try (Program first = new Program(weir)) {
      assertThat(first.output()).isEqualTo(Cases.expectedRows(script));
      assertThat(first.err()).isEqualTo("Preparing a fast start; this happens once.\n");
    }
    assertThat(Files.readAllLines(home.resolve("classes.log")))
        .filteredOn(line -> line.contains(" org.apache.spark.SparkContext "))
        .singleElement()
        .asString()
        .endsWith("source: shared objects file");
    assertThat(home.resolve(".cache/weir/classes")).isDirectoryContaining("glob:**.jsa");
    assertThat(home.resolve(".cache/weir/functions")).isDirectoryContaining("glob:**.jar");

    weir.command().set(weir.command().indexOf("run"), "check");
    weir.command().removeAll(List.of("--format", "jsonl"));
    assertThat(Program.failure(0, weir)).isEmpty();
  }

  @Test
  void anOlderJdkIsNamed() throws Exception {
    Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho java.base@21.0.9\n");
    chmod("+x", java);
    ProcessBuilder weir = install.weir(folder, "--help");
    weir.environment().remove("WEIR_JAVA_OPTS");
    weir.environment().put("JAVA_HOME", folder.toString());
    assertThat(Program.failure(1, weir)).contains("version 25 or later", java.toString());
  }

  private static Path onPath(String tool) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(place -> Path.of(place, tool))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aJarAddsAFormatAndAnOperator() throws Exception {
    Path script = Cases.named("extension");
    assertThat(Program.output(install.run(folder, script, Cases.options(script))))
        .isEqualTo(Cases.expectedRows(script));

    Files.writeString(folder.resolve("a.byzer"), "load days.`2025-03-01` where cuont='7' as t;");
    String jar = Build.EXTENSION_JAR.toString();
    assertThat(Program.failure(1, install.weir(folder, "check", "a.byzer", "--jar", jar)))
        .contains("did you mean 'count'?");
  }

  @Test
  void aJarThatNamesAMissingClassIsRefused() throws Exception {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve("dev.weir.engine.core.DataSource"), "shop.Gone");
    Files.writeString(folder.resolve("a.byzer"), "select 1;");
    String jar = Path.of(Build.JAVA).resolveSibling("jar").toString();
    Program.output(new ProcessBuilder(jar, "cf", "a.jar", "META-INF").directory(folder.toFile()));
    assertThat(Program.failure(2, install.weir(folder, "check", "a.byzer", "--jar", "a.jar")))
        .startsWith("error: cannot load an extension: ")
        .contains("shop.Gone");
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    Files.write(folder.resolve("weir.bash"), Program.output(install.weir(folder, "completion")));
    for (Map.Entry<String, String> typed :
        Map.of("ch", "check", "run --dry", "--dry-run").entrySet()) {
      String press =
          """
          source weir.bash; COMP_LINE="weir $0"; COMP_WORDS=($COMP_LINE)
          COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_weir; echo "${COMPREPLY[*]}"
          """;
      ProcessBuilder bash = new ProcessBuilder("bash", "-c", press, typed.getKey());
      assertThat(Program.output(bash.directory(folder.toFile()))).containsExactly(typed.getValue());
    }
  }
}

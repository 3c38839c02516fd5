package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts from what is committed, and from nothing that a build has left. */
@Tag("long")
class FreshCloneIT {
  @TempDir static Path shared;
  private static Path clone;

  @BeforeAll
  static void cloneTheCheckout() throws Exception {
    clone = shared.resolve("my clone");
    Program.output(new ProcessBuilder("git", "clone", Build.CHECKOUT.toString(), clone.toString()));
  }

  @Test
  void twoFirstRunsAtOnceBuildOnce() throws Exception {
    Path example = clone.resolve("examples/fares.byzer");
    ProcessBuilder weir = new Install(clone).run(clone, example, List.of());
    try (Program one = new Program(weir);
        Program other = new Program(weir)) {
      assertThat(one.output()).isEqualTo(other.output()).isEqualTo(Cases.expectedRows(example));
      assertThat(one.err() + other.err()).containsOnlyOnce("Building Weir");
    }
    assertThat(Program.output(new ProcessBuilder("git", "-C", clone.toString(), "status", "-s")))
        .isEmpty();
  }

  @Test
  void aProjectElsewhereBuildsOnTheInstalledEngine(@TempDir Path folder) throws Exception {
    String repository = "-Dmaven.repo.local=" + repositoryWithoutWeir(folder);
    Program.output(
        Build.maven(clone, repository, "-Dlauncher", "-pl", "weir-engine", "-am", "install"));
    Path project = folder.resolve("project");
    FileUtils.copyDirectory(clone.resolve("examples/extension").toFile(), project.toFile());
    Program.output(Build.maven(project, repository, "-Dweir.home=" + clone, "package"));
    assertThat(project.resolve("target/surefire-reports/com.example.weir.ExtensionTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
  }

  /** Links to all else in the user's repository, which saves downloading and leaves it as it is. */
  private static Path repositoryWithoutWeir(Path folder) throws Exception {
    Path users = Path.of(System.getProperty("weir.repository"));
    Path own = Files.createDirectories(folder.resolve("repository/dev")).getParent();
    for (String group : List.of("", "dev")) {
      try (Stream<Path> entries = Files.list(users.resolve(group))) {
        for (Path entry : entries.map(users::relativize).toList()) {
          if (!List.of("dev", "dev/weir").contains(entry.toString())) {
            Files.createSymbolicLink(own.resolve(entry), users.resolve(entry));
          }
        }
      }
    }
    return own;
  }
}

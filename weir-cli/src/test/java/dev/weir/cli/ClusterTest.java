package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every kind of function and operator on separate executor JVMs, which have only Spark's own
 * jars.
 */
class ClusterTest {
  @Test
  void executorsRunTheUsersCode(@TempDir Path folder) throws Exception {
    Weir.build();
    Path sparkHome = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "spark");
    Files.createDirectories(sparkHome.resolve("jars"));
    Files.createFile(sparkHome.resolve("RELEASE"));
    for (String library :
        Splitter.on(File.pathSeparator)
            .split(Files.readString(Path.of("target/launcher/libraries")))) {
      Path jar = Path.of(library);
      if (!jar.getFileName()
          .toString()
          .matches(
              "(picocli|asm|scala-compiler|jspecify|flink|kafka|commons-pool2|postgresql|h2|spark-.*-kafka|spark-avro|delta|unitycatalog|http[a-z]+5|json-path|fastcsv|poi|xmlbeans|SparseBitSet|curvesapi)[-_].*")) {
        Files.createSymbolicLink(sparkHome.resolve("jars").resolve(jar.getFileName()), jar);
      }
    }
    Path scripts = Path.of("src/test/scripts");
    Path script =
        Files.writeString(
            folder.resolve("cluster.byzer"),
            (Weir.hasPython() ? Files.readString(scripts.resolve("cluster_python.byzer")) : "")
                + (Servers.urls().isEmpty()
                    ? ""
                    : Files.readString(scripts.resolve("cluster_jdbc.byzer")))
                + Files.readString(scripts.resolve("cluster_formats.byzer"))
                + Files.readString(scripts.resolve("cluster.byzer")));
    Weir run =
        Weir.run(
            Weir.CHECKOUT.resolve("bin/weir"),
            folder,
            Map.of(
                "SPARK_HOME",
                sparkHome.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1"),
            "run",
            script.toString(),
            "--format",
            "jsonl",
            "--master",
            "local-cluster[2,1,1024]",
            "--jar",
            libraryJar(folder).toString(),
            "--jar",
            Servers.mariaDbDriver());
    assertThat(run.out().lines())
        .as(run.err())
        .isEqualTo(Weir.expectedRows(Files.readString(script)));
  }

  private static Path libraryJar(Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Rates.java"),
            "package shop; public class Rates { public long apply(long x) { return 3 * x; } }");
    Path classes = folder.resolve("classes");
    Path jar = folder.resolve("rates.jar");
    assertThat(tool("javac", "-proc:none", "-d", classes.toString(), source.toString())).isZero();
    assertThat(tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".")).isZero();
    return jar;
  }

  private static int tool(String name, String... arguments) {
    return java.util.spi.ToolProvider.findFirst(name)
        .orElseThrow()
        .run(System.out, System.err, arguments);
  }
}

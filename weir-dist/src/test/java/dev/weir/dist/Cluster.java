package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * A standalone Spark cluster on loopback: a master and two workers, which know nothing of Weir.
 * Their jars come from Maven, or from the distribution that {@code WEIR_SPARK_HOME} names. They and
 * {@code spark-submit} run on the older JDK in {@code WEIR_CLUSTER_JDK}, as that distribution must.
 */
final class Cluster implements AutoCloseable {
  private static final int WORKERS = 2;
  private static final String JDK = System.getenv("WEIR_CLUSTER_JDK");

  private final Path folder;
  private final Path sparkHome;
  private final int port = Program.freePort();
  private final int webPort = Program.freePort();
  private final Program master;
  private final List<Program> workers = new ArrayList<>();

  Cluster(Path folder) throws Exception {
    assertThat(JDK).as("WEIR_CLUSTER_JDK, which .ci/long sets").isNotEmpty();
    this.folder = Files.createDirectories(folder);
    String given = System.getenv("WEIR_SPARK_HOME");
    sparkHome = given == null ? folder : Path.of(given);
    if (given == null) {
      Build.copyLibraries("spark", sparkHome.resolve("jars"));
      Files.createFile(sparkHome.resolve("RELEASE"));
    }
    master = daemon("master.Master", "--port", "" + port, "--webui-port", "" + webPort);
  }

  /** Starts the workers that are missing, and returns once the master knows them all. */
  void fill() throws IOException {
    while (workers.size() < WORKERS) {
      String work = Files.createTempDirectory(folder, "worker").toString();
      String web = "" + Program.freePort();
      workers.add(
          daemon("worker.Worker", "-c", "2", "-m", "3g", "-d", work, "--webui-port", web, url()));
    }
    master.await(() -> status().get("aliveworkers").asInt() == WORKERS);
  }

  void killWorker(long pid) throws IOException {
    Program worker = workers.stream().filter(each -> each.pid() == pid).findAny().orElseThrow();
    worker.close();
    workers.remove(worker);
    master.await(() -> status().get("aliveworkers").asInt() == workers.size());
  }

  /** Counts the applications that the master has ever had. */
  int applications() throws IOException {
    JsonNode status = status();
    return status.get("activeapps").size() + status.get("completedapps").size();
  }

  /** Returns the options that run on one core of each worker, once both are there. */
  List<String> options() {
    List<String> options = new ArrayList<>(List.of("--master", url()));
    for (String setting :
        List.of(
            "spark.cores.max=" + WORKERS,
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime=5min",
            "spark.sql.shuffle.partitions=4",
            "spark.databricks.delta.snapshotPartitions=2",
            "spark.shuffle.io.maxRetries=0",
            "spark.executor.extraJavaOptions=" + Install.QUICK_JVM)) {
      options.addAll(List.of("--conf", setting));
    }
    return options;
  }

  /** Returns {@code spark-submit} for this cluster, with the options of the JVM that it sets. */
  ProcessBuilder submit(Path workingFolder, String... arguments) {
    ProcessBuilder submit = java("SparkSubmit");
    submit.command().addAll(options());
    submit.command().addAll(List.of(arguments));
    return submit.directory(workingFolder.toFile());
  }

  private String url() {
    return "spark://127.0.0.1:" + port;
  }

  private JsonNode status() throws IOException {
    return new ObjectMapper()
        .readTree(URI.create("http://127.0.0.1:" + webPort + "/json/").toURL());
  }

  private Program daemon(String mainClass, String... arguments) throws IOException {
    ProcessBuilder daemon = java(mainClass);
    daemon.command().addAll(List.of("--host", "127.0.0.1"));
    daemon.command().addAll(List.of(arguments));
    return new Program(daemon);
  }

  private ProcessBuilder java(String mainClass) {
    ProcessBuilder java =
        new ProcessBuilder(JDK + "/bin/java", "-Xmx2g", "-XX:TieredStopAtLevel=1");
    java.command().addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    java.command()
        .addAll(
            List.of(
                "-Dspark.master.rest.enabled=false",
                "-cp",
                sparkHome.resolve("jars") + "/*",
                "org.apache.spark.deploy." + mainClass));
    java.environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                JDK,
                "SPARK_HOME",
                sparkHome.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_DIRS",
                folder.resolve("local").toString(),
                "WEIR_CACHE",
                folder.resolve("cache").toString(),
                "AWS_EC2_METADATA_DISABLED",
                "true"));
    return java.directory(folder.toFile());
  }

  @Override
  public void close() {
    workers.forEach(Program::close);
    master.close();
  }
}

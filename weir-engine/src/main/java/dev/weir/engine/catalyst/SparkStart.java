package dev.weir.engine.catalyst;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.weir.engine.catalyst.comet.NativeLibrary;
import dev.weir.engine.catalyst.delta.DeltaRules;
import dev.weir.engine.runtime.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.util.ShutdownHookManager;

/** Spark's start-only settings, and its core, which starts on a thread of its own. */
public final class SparkStart implements AutoCloseable {
  /** The beginnings of the names of the jars that executors need, and that Spark lacks. */
  private static final List<String> EXECUTOR_JARS =
      List.of(
          "weir-engine",
          "weir-lang",
          "flink",
          "spark-sql-kafka",
          "spark-token-provider-kafka",
          "kafka-clients",
          "commons-pool2",
          "postgresql",
          "h2",
          "delta",
          "httpclient5",
          "httpcore5",
          "spark-avro",
          "fastcsv",
          "poi",
          "xmlbeans",
          "SparseBitSet");

  private static final String EXECUTOR_OPTIONS = "spark.executor.defaultJavaOptions";

  private final Path scratch;
  private final SparkConf conf;
  private final boolean hasMetastore;
  private final NativeLibrary comet;
  private final CompletableFuture<SparkContext> context;

  public SparkStart(String master, Map<String, String> settings) throws IOException {
    scratch = Files.createTempDirectory("weir");
    // Spark's own hook list, so that the folder also goes when the process is interrupted.
    ShutdownHookManager.registerShutdownDeleteDir(scratch.toFile());
    conf = new SparkConf().setMaster(master).setIfMissing("spark.app.name", "Weir");
    settings.forEach(conf::set);
    defaults(master).forEach(conf::setIfMissing);
    hasMetastore = conf.get("spark.sql.catalogImplementation", "").equals("hive");
    if (hasMetastore) {
      // Any of its tables may be Delta's.
      DeltaRules.switchOn(conf::setIfMissing);
      // An embedded metastore would leave its log in the working directory.
      System.getProperties()
          .putIfAbsent("derby.stream.error.file", scratch.resolve("derby.log").toString());
      conf.setIfMissing(
          "spark.hadoop.hive.exec.scratchdir", scratch.resolve("hive").toUri().toString());
    } else if (master.startsWith("local")) {
      conf.setIfMissing("spark.sql.warehouse.dir", scratch.resolve("warehouse").toUri().toString());
    }
    comet = new NativeLibrary(conf, isLocal(master), scratch);
    if (!isLocal(master)) {
      // Spark would count only the executors that are up, and a stream keeps its first count.
      plannedCores(conf)
          .ifPresent(cores -> conf.setIfMissing("spark.default.parallelism", cores.toString()));
      // On Java 25 Netty gives up the direct memory access that Arrow, and so Python, needs.
      conf.set(EXECUTOR_OPTIONS, "-Dio.netty.noUnsafe=false " + conf.get(EXECUTOR_OPTIONS, ""));
      conf.set(
          "spark.jars",
          String.join(",", executorJars(), S3Connector.jars(), conf.get("spark.jars", "")));
    }
    // Two threads that initialize classes which name each other can lock up. So the other thread
    // touches none of SQL's, and making the settings has initialized those that both need.
    context =
        CompletableFuture.supplyAsync(
            () -> new SparkContext(conf), work -> new Thread(work, "spark-start").start());
  }

  private static Optional<Integer> plannedCores(SparkConf conf) {
    int ofExecutors =
        conf.getInt("spark.executor.instances", 0) * conf.getInt("spark.executor.cores", 1);
    return Optional.of(conf.getInt("spark.cores.max", ofExecutors)).filter(cores -> cores > 0);
  }

  public static boolean isLocal(String master) {
    return master.matches("local(\\[.*)?");
  }

  /** Waits for it, and throws what stopped its start. */
  SparkContext context() {
    return context.join();
  }

  SparkConf conf() {
    return conf;
  }

  Path scratch() {
    return scratch;
  }

  boolean hasMetastore() {
    return hasMetastore;
  }

  NativeLibrary comet() {
    return comet;
  }

  /** Returns the settings in which Weir differs from Spark. A user's own win. */
  private Map<String, String> defaults(String master) {
    Map<String, String> defaults = new HashMap<>();
    defaults.put("spark.ui.enabled", "false");
    defaults.put("spark.driver.maxResultSize", "0");
    // It needs a class that JDK 24 removed, and would then hide the error that it is to explain.
    defaults.put("spark.serializer.extraDebugInfo", "false");
    defaults.put("spark.hadoop.fs.file.impl", LocalFiles.class.getName());
    defaults.put("spark.delta.logStore.file.impl", "dev.weir.engine.runtime.delta.LocalLogStore");
    // A wide stream generates more than the default of 100 classes, and would compile them anew in
    // each batch.
    defaults.put("spark.sql.codegen.cache.maxEntries", "1000");
    defaults.put("spark.sql.ansi.enabled", "true");
    defaults.put("spark.sql.variable.substitute", "false");
    defaults.put("spark.sql.legacy.javaCharsets", "true");
    // Spark would read a view's text anew at each use, without its paths under the home.
    defaults.put("spark.sql.legacy.storeAnalyzedPlanForView", "true");
    // Streams clone the session, and would not find a script's classes otherwise.
    defaults.put("spark.sql.artifact.isolation.alwaysApplyClassloader", "true");
    if (master.startsWith("local")) {
      defaults.put("spark.driver.host", "127.0.0.1");
      defaults.put("spark.driver.bindAddress", "127.0.0.1");
      // A task that runs out of memory would end its executor, which here is the whole process.
      defaults.put("spark.executor.killOnFatalError.depth", "0");
      defaults.put("spark.databricks.delta.snapshotPartitions", "1");
      // One task a core, where the data allows: each further one repeats every group's partial
      // state.
      defaults.put("spark.sql.files.maxPartitionBytes", "512m");
      // Adaptive execution merges small partitions, but each still costs every map task a file.
      defaults.put(
          "spark.sql.shuffle.partitions",
          Integer.toString(4 * Runtime.getRuntime().availableProcessors()));
    }

    return defaults;
  }

  /** Executors have Spark already, and need only the engine and the libraries that Spark lacks. */
  private String executorJars() {
    List<String> names =
        Stream.concat(
                EXECUTOR_JARS.stream(), comet.mayLoad() ? Stream.of("comet-spark") : Stream.of())
            .toList();
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getProperty("java.class.path"))
        .map(File::new)
        .filter(
            jar -> names.stream().anyMatch(name -> jar.getName().matches(name + "[-_].*\\.jar")))
        .map(jar -> jar.toURI().toString())
        .distinct()
        .collect(joining(","));
  }

  @Override
  public void close() {
    try {
      context.join().stop();
    } catch (CompletionException neverStarted) {
      // Whoever needed Spark has been told.
    } finally {
      FileUtils.deleteQuietly(scratch.toFile());
    }
  }
}

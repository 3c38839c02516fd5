package dev.weir.engine.catalyst.comet;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.comet.NativeBase;
import org.apache.spark.SparkConf;

/** Comet's native library. It is loaded once the queries so far would have repaid that. */
public final class NativeLibrary {
  private static final String SHUFFLES =
      "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager";
  private static final String OFF_HEAP = "spark.memory.offHeap.enabled";
  private static final String OFF_HEAP_BYTES = "spark.memory.offHeap.size";

  private static final long ROWS_THAT_REPAY = 30_000_000;
  private static final long JVMS_OWN_BYTES = 512L << 20;
  private static final long FEWEST_BYTES = 256L << 20;

  /**
   * Of the memory beside the heap. The rest is for what Comet does not count, and for the system.
   */
  private static final double SHARE = 0.6;

  private final Path scratch;
  private volatile boolean mayLoad;
  private boolean isLoaded;
  private long rowsSoFar;

  /** Adds the settings that Comet needs from Spark's start, if it can run here. */
  public NativeLibrary(SparkConf conf, boolean isLocal, Path scratch) {
    this.scratch = scratch;
    if (!isBuiltForThisMachine()) {
      return;
    }
    long bytes = bytesBesideHeap();
    // A cluster's machines cannot be seen from here, so there it is the user who gives the size.
    if (isLocal && bytes >= FEWEST_BYTES) {
      conf.setIfMissing(OFF_HEAP_BYTES, Long.toString(bytes));
    }
    if (conf.getSizeAsBytes(OFF_HEAP_BYTES, 0) > 0) {
      conf.setIfMissing(OFF_HEAP, "true");
    }
    if (conf.getBoolean(OFF_HEAP, false)) {
      conf.setIfMissing("spark.shuffle.manager", SHUFFLES);
      mayLoad = conf.get("spark.shuffle.manager").equals(SHUFFLES);
      settings().forEach(conf::setIfMissing);
    }
  }

  private static Map<String, String> settings() {
    return Map.of(
        "spark.comet.exec.strictFloatingPoint", "true",
        // Once rows are on the JVM, they stay there.
        "spark.comet.shuffle.mode", "native",
        // It hashes a join's side only if that is no larger than one broadcast for each partition.
        "spark.comet.exec.forceShuffledHashJoin", "true",
        // A third faster than its default, on groupings.
        "spark.comet.batchSize", "32768",
        "spark.comet.exec.scalaUDF.codegen.enabled", "false",
        "spark.comet.nativeUdf.enabled", "false");
  }

  private static boolean isBuiltForThisMachine() {
    return System.getProperty("os.name").equals("Linux")
        && NativeLibrary.class.getResource(
                "/org/apache/comet/linux/" + System.getProperty("os.arch") + "/libcomet.so")
            != null;
  }

  private static long bytesBesideHeap() {
    long heap = Runtime.getRuntime().maxMemory();
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return Math.min(heap, (long) (SHARE * (machine - heap - JVMS_OWN_BYTES)));
  }

  public boolean mayLoad() {
    return mayLoad;
  }

  synchronized boolean loadIfRepaidBy(long rows) {
    rowsSoFar += rows;
    return (isLoaded || rowsSoFar >= ROWS_THAT_REPAY) && load();
  }

  synchronized boolean load() {
    if (mayLoad && !isLoaded) {
      try {
        // It would greet on standard error. Its failures come back as exceptions.
        Path silence =
            Files.writeString(scratch.resolve("comet-log.yaml"), "root:\n  level: \"off\"\n");
        System.getProperties().putIfAbsent("comet.log.file.path", silence.toString());
        isLoaded = NativeBase.isLoaded();
      } catch (Throwable unusable) { // Such as a C library that is too old. The JVM does the work.
        isLoaded = false;
      }
      mayLoad = isLoaded;
    }
    return isLoaded;
  }
}

package dev.weir.engine.runtime;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.KnownSizeEstimation;
import org.jspecify.annotations.Nullable;

/** Hadoop's settings for tasks. They are large, so they travel to each executor only once. */
public record SharedHadoop(Broadcast<Settings> settings) implements Serializable {
  /**
   * Hadoop's own way to send them compresses each of a thousand entries apart, which a stream would
   * pay in every batch.
   */
  private static final class Settings implements Serializable, KnownSizeEstimation {
    private static final long USUAL_BYTES = 200_000;

    private final Map<String, String> entries = new HashMap<>();
    private transient @Nullable Configuration hadoop;

    Settings(Configuration hadoop) {
      this.hadoop = hadoop;
      hadoop.forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    }

    synchronized Configuration get() {
      if (hadoop == null) {
        Configuration rebuilt = new Configuration(false);
        entries.forEach(rebuilt::set);
        hadoop = rebuilt;
      }
      return hadoop;
    }

    @Override
    public long estimatedSize() {
      return USUAL_BYTES;
    }
  }

  public static SharedHadoop of(SparkContext context, Configuration hadoop) {
    return new SharedHadoop(
        JavaSparkContext.fromSparkContext(context).broadcast(new Settings(hadoop)));
  }

  public Configuration get() {
    return settings.value().get();
  }
}

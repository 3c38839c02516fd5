package dev.weir.engine.runtime;

import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/** Hadoop's settings for tasks. They are large, so they travel to each executor only once. */
public record SharedHadoop(Broadcast<SerializableConfiguration> settings) implements Serializable {
  public static SharedHadoop of(SparkContext context, Configuration hadoop) {
    return new SharedHadoop(SerializableConfiguration.broadcast(context, hadoop));
  }

  public Configuration get() {
    return settings.value().value();
  }
}

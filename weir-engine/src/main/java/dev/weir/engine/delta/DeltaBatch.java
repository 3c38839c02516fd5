package dev.weir.engine.delta;

import dev.weir.engine.runtime.Scala;
import io.delta.tables.DeltaMergeBuilder;
import io.delta.tables.DeltaTable;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** A stream's batch. A commit that names it is skipped by a table that has had it already. */
record DeltaBatch(String streamId, long number) {
  private static final String AS_SETTING = "spark.databricks.delta.write.";

  Map<String, String> asOptions() {
    return Map.of("txnAppId", application(), "txnVersion", Long.toString(number));
  }

  /** A merge takes no options, so they are set in the session, which is the stream's own. */
  void mergeOnce(SparkSession spark, DeltaMergeBuilder merge) {
    asOptions().forEach((name, value) -> spark.conf().set(AS_SETTING + name, value));
    try {
      merge.execute();
    } finally {
      asOptions().keySet().forEach(name -> spark.conf().unset(AS_SETTING + name));
    }
  }

  /** Returns the number of the last batch that this one's stream committed to a table. */
  Optional<Long> lastOfItsStream(DeltaTable table) {
    return Scala.list(table.deltaLog().unsafeVolatileSnapshot().setTransactions()).stream()
        .filter(commit -> commit.appId().equals(application()))
        .map(commit -> commit.version())
        .findFirst();
  }

  private String application() {
    return "weir-" + streamId;
  }
}

package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SparkDataStream;
import org.apache.spark.sql.connector.read.streaming.SupportsAdmissionControl;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.execution.datasources.v2.StreamingDataSourceV2ScanRelation;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamSource;
import org.apache.spark.sql.execution.streaming.runtime.StreamExecution;
import org.apache.spark.sql.execution.streaming.runtime.StreamExecutionContext;
import org.apache.spark.sql.execution.streaming.runtime.StreamProgress;
import org.apache.spark.sql.execution.streaming.runtime.StreamingExecutionRelation;
import org.apache.spark.sql.execution.streaming.runtime.StreamingRelation;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Finds the sources and Kafka partitions that have more input waiting than the present batch takes.
 */
final class Backlog {
  private final StreamExecution execution;
  private final ObjectMapper json = new ObjectMapper();
  private final Map<ExprId, SparkDataStream> sources = new HashMap<>();
  private final Map<ExprId, DataSource> folders = new HashMap<>();

  Backlog(StreamExecution execution) {
    this.execution = execution;
    for (LogicalPlan leaf : list(execution.logicalPlan().collectLeaves())) {
      if (leaf instanceof StreamingExecutionRelation relation) {
        sources.put(leaf.output().head().exprId(), relation.source());
      } else if (leaf instanceof StreamingDataSourceV2ScanRelation scan) {
        sources.put(leaf.output().head().exprId(), scan.stream());
      }
    }
    for (LogicalPlan leaf : list(execution.analyzedPlan().collectLeaves())) {
      if (leaf instanceof StreamingRelation files) {
        folders.put(leaf.output().head().exprId(), files.dataSource());
      }
    }
  }

  /** Returns the ids of the origins that are behind. */
  Set<Long> of(Watermark.Marked watermark) {
    Set<Long> behind = new HashSet<>();
    for (Watermark.Origin origin : watermark.origins()) {
      SparkDataStream source = requireNonNull(sources.get(origin.column()));
      if (origin.byPartition()) {
        addPartitionsBehind(source, origin, behind);
      } else if (source instanceof FileStreamSource files
          ? hasUnreadFiles(files, requireNonNull(folders.get(origin.column())))
          : isBehind(source)) {
        behind.add(origin.id());
      }
    }
    return behind;
  }

  private boolean hasUnreadFiles(FileStreamSource source, DataSource folder) {
    if (source.getDefaultReadLimit().equals(ReadLimit.allAvailable())) {
      return false;
    }
    Path path = new Path(folder.options().apply("path"));
    try {
      FileSystem files = path.getFileSystem(folder.sparkSession().sessionState().newHadoopConf());
      Seq<Path> roots = SparkHadoopUtil.get().globPathIfNecessary(files, files.makeQualified(path));
      return new InMemoryFileIndex(
              folder.sparkSession(),
              roots,
              folder.options(),
              scala.Option.apply(new StructType()),
              NoopCache$.MODULE$,
              scala.Option.empty(),
              scala.Option.empty())
          .allFiles()
          .exists(file ->
              source
                  .seenFiles()
                  .isNewFile(SparkPath.fromFileStatus(file), file.getModificationTime()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * A batch that is run again after a restart has asked no source how far it goes, so any may be
   * behind.
   */
  private boolean isBehind(SparkDataStream source) {
    StreamExecutionContext batch = execution.getLatestExecutionContext();
    if (source.getClass().getName().startsWith("org.apache.spark.sql.delta.")) {
      // Delta does not report how far it goes, and has to be asked.
      Offset taken = Scala.optional(batch.endOffsets().get(source)).orElse(null);
      Offset latest =
          ((SupportsAdmissionControl) source).latestOffset(taken, ReadLimit.allAvailable());
      return latest != null && (taken == null || !latest.json().equals(taken.json()));
    }
    return batch.latestOffsets().isEmpty()
        || (batch.latestOffsets().contains(source)
            && !offsetIn(batch.latestOffsets(), source)
                .equals(offsetIn(batch.endOffsets(), source)));
  }

  /** Kafka's offsets are written as {"topic": {"partition": offset}}. */
  private void addPartitionsBehind(
      SparkDataStream source, Watermark.Origin origin, Set<Long> behind) {
    StreamExecutionContext batch = execution.getLatestExecutionContext();
    JsonNode taken = offsetIn(batch.endOffsets(), source);
    JsonNode latest = offsetIn(batch.latestOffsets(), source);
    for (Map.Entry<String, JsonNode> topic : taken.properties()) {
      for (Map.Entry<String, JsonNode> partition : topic.getValue().properties()) {
        if (partition.getValue().asLong()
            < latest.path(topic.getKey()).path(partition.getKey()).asLong(Long.MAX_VALUE)) {
          behind.add(
              (Long)
                  origin
                      .idOf(
                          Expressions.literal(topic.getKey()),
                          Expressions.literal(Integer.parseInt(partition.getKey())))
                      .eval(InternalRow.empty()));
        }
      }
    }
  }

  private JsonNode offsetIn(StreamProgress offsets, SparkDataStream source) {
    try {
      return json.readTree(Scala.optional(offsets.get(source)).map(Offset::json).orElse(""));
    } catch (IOException notJson) {
      throw new UncheckedIOException(notJson);
    }
  }
}

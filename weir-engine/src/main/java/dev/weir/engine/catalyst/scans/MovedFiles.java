package dev.weir.engine.catalyst.scans;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.runtime.Scala;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Lets a table go on reading its files after a save has moved them out of the way. */
public final class MovedFiles implements FileIndex {
  private final FileIndex original;
  private final Map<Path, Path> moves;

  private MovedFiles(FileIndex original, Map<Path, Path> moves) {
    this.original = original;
    this.moves = moves;
  }

  /** Returns those of the session's temporary tables that read a file for which the test holds. */
  public static Map<String, Dataset<Row>> readers(SqlSession session, Predicate<Path> isReplaced) {
    Map<String, Dataset<Row>> readers = new HashMap<>();
    for (String name : list(session.spark().sessionState().catalog().getTempViewNames())) {
      Optional<LogicalPlan> plan =
          Scala.optional(session.spark().sessionState().catalog().getRawTempView(name))
              .flatMap(view -> Scala.optional(view.plan()));
      if (plan.isPresent() && reads(plan.get(), isReplaced)) {
        readers.put(name, session.table(name));
      }
    }
    return readers;
  }

  private static boolean reads(LogicalPlan plan, Predicate<Path> isReplaced) {
    return plan.exists(node ->
        node.subqueries().exists(subquery -> reads(subquery, isReplaced))
            || filesOf(node).stream()
                .flatMap(files -> Stream.of(files.location().inputFiles()))
                .anyMatch(file -> isReplaced.test(new Path(URI.create(file)))));
  }

  private static Optional<HadoopFsRelation> filesOf(LogicalPlan node) {
    return node instanceof LogicalRelation table
            && table.catalogTable().isEmpty()
            && table.relation() instanceof HadoopFsRelation files
        ? Optional.of(files)
        : Optional.empty();
  }

  /** Returns the table, reading each moved file from its new place. */
  public static Dataset<Row> follow(Dataset<Row> table, Map<Path, Path> moves) {
    LogicalPlan followed =
        table
            .queryExecution()
            .analyzed()
            .transformUpWithSubqueries(
                partial(
                    node -> filesOf(node).map(files -> follow(node, files, moves)).orElse(node)));
    return Datasets.withPlan(table, followed);
  }

  private static LogicalPlan follow(
      LogicalPlan node, HadoopFsRelation files, Map<Path, Path> moves) {
    LogicalRelation table = (LogicalRelation) node;
    HadoopFsRelation moved =
        new HadoopFsRelation(
            new MovedFiles(files.location(), moves),
            files.partitionSchema(),
            files.dataSchema(),
            files.bucketSpec(),
            files.fileFormat(),
            files.options(),
            files.sparkSession());
    return table.copy(
        moved, table.output(), table.catalogTable(), table.isStreaming(), table.stream());
  }

  @Override
  public Seq<PartitionDirectory> listFiles(
      Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    return Scala.each(
        original.listFiles(partitionFilters, dataFilters),
        folder -> new PartitionDirectory(folder.values(), Scala.each(folder.files(), this::moved)));
  }

  private FileStatusWithMetadata moved(FileStatusWithMetadata file) {
    FileStatus old = file.fileStatus();
    Path path = moves.getOrDefault(old.getPath(), old.getPath());
    return new FileStatusWithMetadata(
        new FileStatus(
            old.getLen(),
            false,
            old.getReplication(),
            old.getBlockSize(),
            old.getModificationTime(),
            path),
        file.metadata());
  }

  @Override
  public String[] inputFiles() {
    return Stream.of(original.inputFiles())
        .map(file -> new Path(URI.create(file)))
        .map(file -> moves.getOrDefault(file, file).toUri().toString())
        .toArray(String[]::new);
  }

  @Override
  public Seq<Path> rootPaths() {
    return original.rootPaths();
  }

  /** The listing is of files that are gone from their folder, so it must not be made again. */
  @Override
  public void refresh() {}

  @Override
  public long sizeInBytes() {
    return original.sizeInBytes();
  }

  @Override
  public StructType partitionSchema() {
    return original.partitionSchema();
  }
}

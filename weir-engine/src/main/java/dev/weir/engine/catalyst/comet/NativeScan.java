package dev.weir.engine.catalyst.comet;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.scans.Relations;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A scan of Parquet files that Comet might read.
 *
 * @param columns those that the query reads
 * @param conditions what its rows must meet
 */
record NativeScan(
    LogicalRelation node, HadoopFsRelation files, StructType columns, List<Expression> conditions) {
  private static final String MARK = "weir.nativeScan";

  /** Returns the scans in a plan and in its subqueries. */
  static List<NativeScan> in(LogicalPlan plan) {
    List<NativeScan> scans = new ArrayList<>();
    collect(plan, plan.outputSet(), List.of(), scans);
    return scans;
  }

  private static void collect(
      LogicalPlan node, AttributeSet read, List<Expression> conditions, List<NativeScan> scans) {
    if (node instanceof LogicalRelation scan
        && scan.relation() instanceof HadoopFsRelation files
        && isLocalParquet(files)) {
      StructField[] columns =
          list(scan.output()).stream()
              .filter(read::contains)
              .flatMap(column ->
                  Scala.optional(
                      files.dataSchema().find(field -> field.name().equals(column.name())))
                      .stream())
              .toArray(StructField[]::new);
      scans.add(new NativeScan(scan, files, new StructType(columns), conditions));
    }
    list(node.subqueries()).forEach(subquery -> scans.addAll(in(subquery)));
    boolean narrows = node instanceof Project || node instanceof Aggregate;
    for (LogicalPlan child : list(node.children())) {
      if (node instanceof Filter filter) {
        collect(
            child,
            read.$plus$plus(filter.references()),
            Expressions.conjuncts(filter.condition()),
            scans);
      } else {
        collect(child, narrows ? node.references() : child.outputSet(), List.of(), scans);
      }
    }
  }

  /** Elsewhere Comet would use its own client and credentials, and not Hadoop's. */
  private static boolean isLocalParquet(HadoopFsRelation files) {
    return files.fileFormat().getClass() == ParquetFileFormat.class
        && files.location().rootPaths().forall(root -> "file".equals(root.toUri().getScheme()));
  }

  /** Leaves out the folders that a condition on partitions rules out. */
  List<FileStatus> selectedFiles() {
    List<Expression> onPartitions =
        conditions.stream()
            .filter(condition ->
                !SubqueryExpression.hasSubquery(condition) && Trusted.expression(condition))
            .filter(condition ->
                condition
                    .references()
                    .forall(
                        column -> files.partitionSchema().getFieldIndex(column.name()).isDefined()))
            .toList();
    return list(files.location().listFiles(seq(onPartitions), seq(List.of()))).stream()
        .flatMap(folder -> list(folder.files()).stream())
        .map(FileStatusWithMetadata::fileStatus)
        .toList();
  }

  /** Returns the node with a mark, which its physical scan inherits. */
  static LogicalRelation marked(LogicalRelation node) {
    return node.copy(
        Relations.withOption((HadoopFsRelation) node.relation(), MARK),
        node.output(),
        node.catalogTable(),
        node.isStreaming(),
        node.stream());
  }

  static boolean isMarked(LogicalPlan node) {
    return node instanceof LogicalRelation scan && isMarked(scan.relation());
  }

  static boolean isMarked(BaseRelation relation) {
    return relation instanceof HadoopFsRelation files
        && files.options().get(MARK).contains(Relations.SET);
  }
}

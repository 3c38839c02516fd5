package dev.weir.engine.catalyst.scans;

import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.text.TextFiles;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/**
 * Lets a text reader hand its rows straight to a projection, which writes new ones anyway. Spark
 * would first copy each into its packed form.
 */
public final class PlainScanRows extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return FastPaths.areOn()
        ? plan.transformUp(
            partial(node ->
                node instanceof ProjectExec ? node.mapChildren(PlainScanRows::plain) : node))
        : plan;
  }

  private static SparkPlan plain(SparkPlan node) {
    if (node instanceof FilterExec) {
      return node.mapChildren(PlainScanRows::plain);
    }
    if (!(node instanceof FileSourceScanExec scan
        && scan.relation().fileFormat() instanceof TextFiles
        && scan.relation().partitionSchema().isEmpty())) {
      return node;
    }
    HadoopFsRelation marked = Relations.withOption(scan.relation(), TextFiles.PLAIN_ROWS);
    SparkPlan copy =
        scan.makeCopy(
            IntStream.range(0, scan.productArity())
                .mapToObj(scan::productElement)
                .map(element -> element instanceof HadoopFsRelation ? marked : element)
                .toArray());
    copy.copyTagsFrom(scan);
    return copy;
  }
}

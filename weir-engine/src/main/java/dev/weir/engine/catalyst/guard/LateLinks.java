package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.Guard;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/**
 * Authorizes the symbolic links among a batch's files. They may have come since the stream's check.
 */
public final class LateLinks extends Rule<LogicalPlan> {
  private final Guard guard;

  public LateLinks(Guard guard) {
    this.guard = guard;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    for (LogicalPlan leaf :
        plan.isStreaming() ? list(plan.collectLeaves()) : List.<LogicalPlan>of()) {
      if (leaf.isStreaming()
          && leaf instanceof LogicalRelation table
          && table.relation() instanceof HadoopFsRelation files) {
        guard.require(
            list(files.location().rootPaths()).stream()
                .map(org.apache.hadoop.fs.Path::toUri)
                .filter(file -> "file".equals(file.getScheme()))
                .map(file -> Path.of(file.getPath()))
                .filter(this::liesBehindLink)
                .map(LateLinks::reading)
                .toList());
      }
    }
    return plan;
  }

  /** A link above a folder of which some columns are granted is part of that grant. */
  private boolean liesBehindLink(Path file) {
    for (Path part = file; part != null; part = part.getParent()) {
      if (guard.onlyColumns(reading(part)).isPresent()) {
        return false;
      }
      if (Files.isSymbolicLink(part)) {
        return true;
      }
    }
    return false;
  }

  private static Access reading(Path path) {
    return new Access(Access.Kind.READ_PATH, path.toString());
  }
}

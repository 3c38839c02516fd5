package dev.weir.engine.catalyst.guard;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.Guard;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetCatalogAndNamespace;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.execution.command.SetNamespaceCommand;

/** What a check can tell of a statement of SQL, with no session. */
public final class CheckedSql {
  private final LogicalPlan plan;

  /** Each path is handed to {@code paths}, after its format if it has one. */
  public CheckedSql(LogicalPlan parsed, BinaryOperator<String> paths) {
    this.plan = ParsedPlans.rewrite(parsed, node -> SqlPaths.resolveIn(node, paths));
  }

  /** Returns all that it needs, but for the tables of which the user may read some columns. */
  public List<Access> needs(TableScope scope, Guard guard) {
    return new SqlNeeds(SqlGuard.limited(plan, scope, guard), scope).all();
  }

  public Optional<String> temporaryView() {
    return plan instanceof CreateViewCommand view
        ? Optional.of(view.name().table())
        : Optional.empty();
  }

  /** Returns the database that it makes the current one. */
  public Optional<String> database() {
    if (plan instanceof SetNamespaceCommand use) {
      return Optional.of(use.namespace().last());
    }
    return plan instanceof SetCatalogAndNamespace use
            && use.child() instanceof UnresolvedNamespace name
        ? Optional.of(name.multipartIdentifier().last())
        : Optional.empty();
  }
}

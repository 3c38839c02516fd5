package dev.weir.engine.catalyst.guard;

import com.google.common.graph.Traverser;
import dev.weir.engine.access.Access;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.analysis.LocalTempView$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.plans.logical.ColumnDefinition;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.SetCatalogAndNamespace;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedTableSpec;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.execution.command.CreateViewCommand;

/** What the statements of SQL that change something need. */
record Changes(TableScope scope) {
  List<Access> of(LogicalPlan command) {
    if (command instanceof InsertIntoStatement insert) {
      return changing(insert.table());
    }
    if (command instanceof UpdateTable
        || command instanceof DeleteFromTable
        || command instanceof MergeIntoTable) {
      return changing(command.children().head());
    }
    if (command instanceof DropTable drop) {
      return dropping(drop.child());
    }
    if (command instanceof V2CreateTablePlan create) {
      return creating(command, create.name());
    }
    if (command instanceof InsertIntoDir insert
        && insert.provider().exists(SqlPaths::namesFiles)
        && insert.storage().properties().isEmpty()
        && insert.storage().locationUri().isDefined()) {
      return List.of(folder(new Path(insert.storage().locationUri().get()).toString()));
    }
    if (command instanceof CreateViewCommand view && view.viewType() instanceof LocalTempView$) {
      return List.of();
    }
    if (command instanceof SetCatalogAndNamespace use
        && use.child() instanceof UnresolvedNamespace database
        && database.multipartIdentifier().size() == 1) {
      return List.of();
    }
    String words =
        String.join(" ", StringUtils.splitByCharacterTypeCamelCase(command.nodeName()))
            .replace(" Command", "");
    return List.of(code(words.toUpperCase(Locale.ROOT)));
  }

  private List<Access> changing(LogicalPlan target) {
    if (target instanceof SubqueryAlias alias) {
      return changing(alias.child());
    }
    List<String> name = SqlPaths.nameIn(target);
    if (name.isEmpty()) {
      return List.of(code("a change to a computed table"));
    }
    return isTemporary(target, scope)
        ? scope.beneath(name.get(0))
        : List.of(scope.access(name, true));
  }

  List<Access> dropping(LogicalPlan target) {
    List<String> name = SqlPaths.nameIn(target);
    if (name.isEmpty()) {
      return List.of(code("IDENTIFIER"));
    }
    return name.size() == 1 && scope.toRead(name).isEmpty()
        ? List.of()
        : List.of(scope.access(name, true));
  }

  static boolean isTemporary(LogicalPlan target, TableScope scope) {
    List<String> name = SqlPaths.nameIn(target);
    return name.size() == 1 && scope.isTemporary(name.get(0));
  }

  /** A table's options, defaults and constraints are kept as text, and would run unchecked. */
  private List<Access> creating(LogicalPlan command, LogicalPlan target) {
    List<Access> needs = new ArrayList<>();
    List<String> name = SqlPaths.nameIn(target);
    needs.add(name.isEmpty() ? code("IDENTIFIER") : scope.access(name, true));
    for (Object part : Traverser.forTree(Plans::partsOf).depthFirstPreOrder(command)) {
      if (part instanceof UnresolvedTableSpec spec) {
        // Whoever may read the table then reads what the folder holds already.
        Scala.optional(spec.location())
            .ifPresent(path -> needs.addAll(List.of(folder(path), scope.ofFolder(path, false))));
        if (!isPlain(spec)) {
          needs.add(code("CREATE TABLE with options, constraints or another format"));
        }
      } else if (part instanceof ColumnDefinition column
          && (column.defaultValue().isDefined() || column.generationExpression().isDefined())) {
        needs.add(code("CREATE TABLE with a default or a generated column"));
      }
    }
    return needs;
  }

  private static boolean isPlain(UnresolvedTableSpec spec) {
    return spec.provider().forall(SqlPaths::namesFiles)
        && spec.serde().isEmpty()
        && spec.properties().isEmpty()
        && spec.optionExpression().options().isEmpty()
        && spec.constraints().isEmpty();
  }

  private Access folder(String path) {
    return scope.ofFolder(path, true);
  }

  private static Access code(String what) {
    return new Access(Access.Kind.RUN_CODE, what);
  }
}

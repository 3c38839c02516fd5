package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.access.Access;
import dev.weir.engine.runtime.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** The tables of a live session. */
public record SessionScope(SessionCatalog catalog, Optional<String> sharedLake)
    implements TableScope {
  @Override
  public boolean isTemporary(String name) {
    return catalog.getRawTempView(name).isDefined();
  }

  @Override
  public boolean exists(String database, String name) {
    return name.matches("\\w+")
        && catalog.tableExists(new TableIdentifier(name, scala.Option.apply(database)));
  }

  @Override
  public String database() {
    return catalog.getCurrentDatabase();
  }

  @Override
  public List<Access> beneath(String temporary) {
    return Scala.optional(catalog.getTempView(temporary)).stream()
        .flatMap(view -> list(view.collectLeaves()).stream())
        .flatMap(this::toChange)
        .toList();
  }

  private Stream<Access> toChange(LogicalPlan leaf) {
    return switch (leaf) {
      case LogicalRelation table when table.catalogTable().isDefined() ->
          toChange(table.catalogTable().get());
      case HiveTableRelation table -> toChange(table.tableMeta());
      case LogicalRelation table when table.relation() instanceof HadoopFsRelation files ->
          list(files.location().rootPaths()).stream()
              .flatMap(
                  root -> Stream.of(true, false).map(writes -> ofFolder(root.toString(), writes)));
      default -> Stream.of(new Access(Access.Kind.RUN_CODE, "a change to a temporary table"));
    };
  }

  private Stream<Access> toChange(CatalogTable table) {
    List<String> name = List.of(table.database(), table.identifier().table());
    return Stream.of(access(name, true), access(name, false));
  }
}

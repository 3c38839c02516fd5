package dev.weir.engine.hive;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.UnknownTableException;
import dev.weir.lang.options.OptionSet;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code load hive}. */
public final class HiveSource implements DataSource {
  @Override
  public String name() {
    return "hive";
  }

  @Override
  public String description() {
    return "The table of the catalog that the path names, as database.table.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(CatalogTable.IN_CATALOG);
  }

  @Override
  public Step load(Invocation invocation) {
    if (CatalogTable.isInLake(invocation)) {
      return invocation
          .catalog()
          .sources()
          .find("delta", invocation.path().position())
          .load(invocation);
    }
    CatalogTable table = CatalogTable.of(invocation);
    Step.Action read =
        workspace -> {
          if (!table.exists(workspace.spark())) {
            throw new UnknownTableException(invocation.path().text(), invocation.path().position());
          }
          return Optional.of(workspace.spark().table(table.identifier()));
        };
    return Step.of(read)
        .rehearsedBy(workspace -> {
          Optional<Dataset<Row>> rehearsed = workspace.findRehearsedSave(table.accessName());
          return rehearsed.isPresent() ? rehearsed : read.run(workspace);
        })
        .needing(Access.Kind.READ_TABLE, table.accessName());
  }

  @Override
  public boolean storesColumnNames() {
    return true;
  }
}

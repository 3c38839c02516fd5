package dev.weir.engine.tables;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.storage.StorageLevel;

/** Keeps a table's rows once they are computed, or frees them. */
public final class CacheExt implements Transform {
  /** When the rows are freed, at the latest. */
  public enum Lifetime {
    SCRIPT,
    SESSION,
    /** The same as a session, since a table ends with its session. */
    APPLICATION
  }

  private enum Action {
    CACHE,
    UNCACHE
  }

  public static final Option<Lifetime> LIFETIME =
      Option.choice("lifeTime", "How long the rows are kept; script by default.", Lifetime.class);
  private static final Option<Action> ACTION =
      Option.choice("execute", "Whether to keep or free the rows; cache by default.", Action.class);
  private static final Option<Boolean> EAGER =
      Option.flag("isEager", "Whether to compute the rows now, not at their first use.");

  @Override
  public String name() {
    return "CacheExt";
  }

  @Override
  public String description() {
    return "Keeps a table's rows in memory and on disk once they are computed, or frees them.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(ACTION, LIFETIME, EAGER);
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    Options options = invocation.options();
    return options.find(ACTION).orElse(Action.CACHE) == Action.UNCACHE
        ? uncache(table)
        : cache(
            table,
            options.find(LIFETIME).orElse(Lifetime.SCRIPT),
            options.find(EAGER).orElse(false),
            invocation.caller());
  }

  public static Step cache(Rendered name, Lifetime lifetime, boolean eager, Caller caller) {
    return Step.of(
            workspace -> {
              Dataset<Row> table = Tables.whole(workspace, name);
              if (table.storageLevel().equals(StorageLevel.NONE())) {
                Dataset<Row> kept = ownPlan(workspace, name, table).persist();
                if (lifetime == Lifetime.SCRIPT) {
                  caller.whenScriptEnds(kept::unpersist);
                } else {
                  workspace.closeLater(kept::unpersist);
                }
              }
              Dataset<Row> cached = workspace.table(name);
              if (eager) {
                cached.count();
              }
              return Optional.of(cached);
            })
        .rehearsedBy(workspace -> Optional.of(Tables.whole(workspace, name)));
  }

  /**
   * Spark answers any equal plan from its cache, in every session, so a later load of the same
   * files would get the old rows. A filter that is like no other keeps the cache to this table.
   */
  private static Dataset<Row> ownPlan(Workspace workspace, Rendered name, Dataset<Row> table) {
    if (!workspace.sql().isTemporary(name.text())) {
      return table;
    }
    Column unique = functions.lit(UUID.randomUUID().toString()).isNotNull();
    workspace.sql().defineTable(name.text(), table.where(unique));
    return workspace.table(name);
  }

  public static Step uncache(Rendered name) {
    return Step.of(
            workspace -> {
              workspace.table(name).unpersist();
              return Optional.of(workspace.table(name));
            })
        .rehearsedBy(workspace -> Optional.of(workspace.table(name)));
  }
}

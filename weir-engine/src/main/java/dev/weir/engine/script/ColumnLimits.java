package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.access.Guard;
import dev.weir.engine.catalyst.guard.OnlyColumns;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Lets a user load a table of which only some columns are granted. */
final class ColumnLimits {
  /** Any other option might give a denied column the name of a granted one, or probe its values. */
  private static final Pattern HARMLESS_OPTION =
      Pattern.compile(
          "(?i)stream|max(Files|Bytes)PerTrigger|refreshInterval|(version|timestamp)AsOf|mode|storage"
              + "|starting(Version|Timestamp)|ignore(Deletes|Changes)|skipChangeCommits|mergeSchema"
              + "|eventTimeCol|delayThreshold|url|driver|user|password|fetchsize|queryTimeout|lookup\\w*");

  private ColumnLimits() {}

  static Step load(DataSource source, Invocation invocation, Guard guard) {
    Step step = source.load(invocation);
    for (Access read : step.access()) {
      Optional<Set<String>> columns =
          read.kind().reads() && guard.restricts() ? guard.onlyColumns(read) : Optional.empty();
      if (columns.isPresent()) {
        refuseUnsafe(source, invocation, read, guard);
        OnlyColumns.Limit limit = new OnlyColumns.Limit(guard.user(), read, columns.get());
        return step.withoutNeed(read).changing(table -> OnlyColumns.of(table, limit));
      }
    }
    return step;
  }

  private static void refuseUnsafe(
      DataSource source, Invocation invocation, Access read, Guard guard) {
    Optional<String> reason =
        source.storesColumnNames()
            ? invocation.options().asText().keySet().stream()
                .filter(HARMLESS_OPTION.asMatchPredicate().negate())
                .findFirst()
                .map(option -> "so the option " + option + " is not allowed")
            : Optional.of(
                "which holds for tables and for Parquet, ORC and Avro, not for " + source.name());
    if (reason.isPresent()) {
      ScriptException denial =
          new DeniedException(guard.user(), List.of(read)).at(invocation.path().position());
      throw new ScriptException(
          List.of(
              denial
                  .diagnostics()
                  .get(0)
                  .withNote("only some columns are granted, " + reason.get())),
          denial.getCause());
    }
  }
}

package dev.weir.engine.describe;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import java.util.List;

/** {@code load _mlsql_}. */
public final class EngineSource implements DataSource {
  @Override
  public String name() {
    return "_mlsql_";
  }

  @Override
  public String description() {
    return "What !show gives for the words in the path, such as datasources/params/csv.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
        Option.text("filePath", "Has no effect: log always reads the user's own log."));
  }

  @Override
  public Step load(Invocation invocation) {
    return Topic.find(List.of(invocation.path()), invocation.catalog(), invocation.caller())
        .orElseThrow(() ->
            new ScriptException(
                invocation.path().position(), "the path is one of: " + Topic.usage()));
  }
}

package dev.weir.engine.models;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Command;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.engine.models.store.Training;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;

/** {@code !model}. */
public final class ModelCommand implements Command {
  @Override
  public String name() {
    return "model";
  }

  @Override
  public String usage() {
    return "history PATH";
  }

  @Override
  public String description() {
    return "Every fit of every version of a model, the latest first.";
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.size() != 2 || !arguments.get(0).text().equalsIgnoreCase("history")) {
      return Optional.empty();
    }
    Invocation invocation = caller.invocation(arguments.get(1));
    return Optional.of(
        ModelFolder.reading(
            invocation,
            workspace -> {
              List<Row> rows = new ArrayList<>();
              for (Training training :
                  new ModelFolder(workspace, invocation).history().reversed()) {
                Fit.read(workspace, training)
                    .forEach(fit -> rows.add(fit.row(training.relative())));
              }
              return Optional.of(workspace.spark().createDataFrame(rows, Fit.columns()));
            }));
  }
}

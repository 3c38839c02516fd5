package dev.weir.engine.models;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Predictor;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code register} and {@code predict}, for what an operator trained with MLlib. */
record SavedModel(Transform trainer, List<Task> tasks) implements Predictor {
  @Override
  public String name() {
    return trainer.name();
  }

  @Override
  public List<String> aliases() {
    return trainer.aliases();
  }

  @Override
  public String description() {
    return trainer.description();
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
        Choice.INDEX, Choice.metricOption(tasks.toArray(Task[]::new)), ModelFolder.VERSION);
  }

  private interface Use {
    Dataset<Row> of(Workspace workspace, TrainedModel model, Choice choice);
  }

  private Step using(Invocation invocation, Use use) {
    return ModelFolder.reading(
        invocation,
        workspace -> {
          Choice choice =
              Choice.among(
                  workspace, new ModelFolder(workspace, invocation).openAll(name()), invocation);
          // Byzer's folders do not say what they hold, apart from their fits.
          if (choice.training().member().isEmpty()) {
            Algorithm.of(choice.fit())
                .ifPresent(
                    saved -> ModelFolder.requireKind(invocation.path(), saved.title(), name()));
          }
          TrainedModel model = TrainedModel.load(workspace, choice.training(), choice.fit());
          return Optional.of(use.of(workspace, model, choice));
        });
  }

  @Override
  public Step register(Invocation invocation, Rendered name) {
    return using(
        invocation,
        (workspace, model, choice) -> {
          model.register(workspace, name.text());
          return Explanation.of(workspace, model, choice);
        });
  }

  @Override
  public Step predict(Invocation invocation, Rendered table) {
    return using(
        invocation,
        (workspace, model, choice) -> model.predict(workspace.table(table), table.position()));
  }

  @Override
  public Step explain(Invocation invocation) {
    return using(invocation, Explanation::of);
  }
}

package dev.weir.engine.models;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Declarations;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.OperatorTables;
import dev.weir.engine.core.Predictor;
import dev.weir.engine.core.Step;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The formats that describe operators and saved models. */
public abstract class ModelSource implements DataSource {
  private static final Option<Rendered> ALGORITHM =
      Option.text("alg", "The operator; a model that Weir trained knows its own.");

  private static final OptionSet OF_EXPLAIN =
      OptionSet.of(
          ALGORITHM,
          ModelFolder.INDEX,
          ModelFolder.VERSION,
          Choice.INDEX,
          Choice.metricOption(Task.values()));

  private final String name;
  private final String description;

  private ModelSource(String name, String description) {
    this.name = name;
    this.description = description;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  /** {@code load modelList}. */
  public static final class Listing extends ModelSource {
    public Listing() {
      super("modelList", "The operators that train and run take.");
    }

    @Override
    public Step load(Invocation invocation) {
      return OperatorTables.list(invocation.catalog());
    }
  }

  /** {@code load modelParams}. */
  public static final class Params extends ModelSource {
    public Params() {
      super("modelParams", "The options of the operator in the path.");
    }

    @Override
    public Step load(Invocation invocation) {
      return OperatorTables.parameters(invocation.catalog().transforms().find(invocation.path()));
    }
  }

  /** {@code load modelExample}. */
  public static final class Example extends ModelSource {
    public Example() {
      super("modelExample", "A script that shows the use of the operator in the path.");
    }

    @Override
    public Step load(Invocation invocation) {
      return OperatorTables.example(invocation.catalog().transforms().find(invocation.path()));
    }
  }

  /** {@code load modelExplain}. */
  public static final class Explain extends ModelSource {
    public Explain() {
      super("modelExplain", "What the saved model in the path has learned.");
    }

    @Override
    public OptionSet options() {
      return OF_EXPLAIN;
    }

    @Override
    public Step load(Invocation invocation) {
      return explain(invocation);
    }
  }

  /** {@code load model}. */
  public static final class Any extends ModelSource {
    private static final Option<Rendered> PATH = Option.text("path", "The model to explain.");
    private static final Option<Function<Invocation, Step>> TOPIC =
        Option.choice(
            "topic",
            "",
            Map.of(
                "list",
                new Listing()::load,
                "params",
                invocation -> new Params().load(invocation.at(invocation.required(ALGORITHM))),
                "example",
                invocation -> new Example().load(invocation.at(invocation.required(ALGORITHM))),
                "explain",
                invocation -> explain(invocation.at(invocation.required(PATH)))));

    public Any() {
      super(
          "model",
          "modelList, modelParams, modelExample or modelExplain, as the path says: list, params, example, explain.");
    }

    @Override
    public OptionSet options() {
      return OF_EXPLAIN.and(PATH);
    }

    @Override
    public Step load(Invocation invocation) {
      return TOPIC.parser().apply(invocation.path()).apply(invocation);
    }
  }

  private static Step explain(Invocation invocation) {
    Declarations<Predictor> kinds = invocation.catalog().predictors();
    Optional<Predictor> stated = invocation.options().find(ALGORITHM).map(kinds::find);
    return ModelFolder.reading(
        invocation,
        workspace -> {
          Predictor kind = stated.orElse(null);
          if (kind == null) {
            String saved =
                new ModelFolder(workspace, invocation)
                    .kind()
                    .orElseGet(() -> invocation.required(ALGORITHM).text());
            kind = kinds.find(saved, invocation.path().position());
          }
          return kind.explain(invocation).action().run(workspace);
        });
  }
}

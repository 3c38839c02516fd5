package dev.weir.engine.transforms;

import static org.apache.spark.sql.functions.array;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.models.RawColumns;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Predictor;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.BuiltIns;
import dev.weir.engine.models.store.Draft;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.engine.models.store.RecordFiles;
import dev.weir.engine.models.store.Report;
import dev.weir.engine.runtime.transforms.Learned;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;

/**
 * An operator that learns from a table how to change it. What it learned goes to {@code PATH/meta},
 * and the same object then serves the training, {@code predict} and {@code register}.
 */
public abstract class Transformer<L extends Learned> implements Transform {
  private static final String FILE = "meta/transform.json";

  private final String name;
  private final String description;
  private final Class<L> learned;

  Transformer(String name, String description, Class<L> learned) {
    this.name = name;
    this.description = description;
    this.learned = learned;
  }

  /** A statement's checked options. */
  interface Learner<L> {
    /** Finds the columns, and returns the work of learning from their rows. */
    Supplier<L> prepare(Dataset<Row> table);
  }

  abstract Learner<L> learner(Invocation invocation, Rendered table);

  /** Returns a table changed by the function of what was learned. */
  abstract Dataset<Row> change(
      Dataset<Row> table, L what, FunctionDefinition function, Position place);

  /** Tells whether the changed table goes to {@code PATH/data}, and the statement gives no rows. */
  boolean writesData() {
    return true;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public final String type() {
    return "feature engineer";
  }

  @Override
  public final Step run(Invocation invocation, Rendered table) {
    Learner<L> learner = learner(invocation, table);
    Step.Action train =
        workspace -> {
          Dataset<Row> input = Tables.whole(workspace, table);
          L what = learner.prepare(input).get();
          Dataset<Row> changed = change(input, what, BuiltIns.of(what), table.position());
          if (!invocation.path().text().isBlank()) {
            try (Draft draft = new ModelFolder(workspace, invocation).draft(false)) {
              Draft.Part part = draft.part(name);
              RecordFiles.write(part.files(), new Path(part.folder(), FILE), what);
              if (writesData()) {
                changed.write().parquet(new Path(part.folder(), "data").toString());
              }
              draft.publish();
            }
          }
          return Optional.of(writesData() ? workspace.spark().emptyDataFrame() : changed);
        };
    Step.Action checks =
        workspace -> {
          learner.prepare(Tables.whole(workspace, table));
          throw new NotRehearsedException();
        };
    return invocation.path().text().isBlank() && !writesData()
        ? Step.of(train).rehearsedBy(checks)
        : ModelFolder.writing(invocation, train, checks);
  }

  @Override
  public final Optional<Predictor> predictor() {
    return Optional.of(new Saved());
  }

  /** Returns the values of columns as one array of numbers. */
  static Column numbers(Dataset<Row> table, List<String> names, Position place) {
    return array(names.stream().map(each -> number(table, each, place)).toArray(Column[]::new));
  }

  static Column number(Dataset<Row> table, String name, Position place) {
    StructField field = Tables.field(table, name, place);
    if (!RawColumns.takes(field.dataType())) {
      throw new ScriptException(
          place,
          "the column '%s' is %s, not a number"
              .formatted(field.name(), field.dataType().simpleString()));
    }
    return Tables.column(field.name()).cast("double");
  }

  private final class Saved implements Predictor {
    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return description;
    }

    private L load(Workspace workspace, Invocation invocation) throws IOException {
      return new ModelFolder(workspace, invocation)
          .open(name)
          .read((files, folder) ->
              RecordFiles.read(files, new Path(folder, FILE), learned)
                  .orElseThrow(
                      () -> new IOException("it has no file " + FILE + "; train it again")));
    }

    @Override
    public Step register(Invocation invocation, Rendered function) {
      return ModelFolder.reading(
          invocation,
          workspace -> {
            L what = load(workspace, invocation);
            workspace.install(function.text(), BuiltIns.of(what));
            return describe(workspace, what);
          });
    }

    @Override
    public Step predict(Invocation invocation, Rendered table) {
      return ModelFolder.reading(
          invocation,
          workspace -> {
            L what = load(workspace, invocation);
            return Optional.of(
                change(workspace.table(table), what, BuiltIns.of(what), table.position()));
          });
    }

    @Override
    public Step explain(Invocation invocation) {
      return ModelFolder.reading(
          invocation, workspace -> describe(workspace, load(workspace, invocation)));
    }

    private Optional<Dataset<Row>> describe(Workspace workspace, L what) {
      return Report.ofFields(workspace, new ObjectMapper().valueToTree(what));
    }
  }
}

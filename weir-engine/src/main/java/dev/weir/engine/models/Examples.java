package dev.weir.engine.models;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.array_size;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.forall;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.unwrap_udt;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.models.RawColumns;
import dev.weir.engine.catalyst.models.VectorOf;
import dev.weir.engine.core.Tables;
import dev.weir.engine.runtime.types.Linalg;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.ml.Estimator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;

/** A table's columns as one candidate reads them, to learn from or to be judged on. */
final class Examples {
  private static final List<String> FURTHER_COLUMNS =
      List.of("weightCol", "validationIndicatorCol");

  private final Dataset<Row> table;
  private final Rendered name;
  private final Candidate candidate;
  private final List<StructField> features;
  private final Optional<StructField> label;

  /** Finds the columns, and reads no row. */
  Examples(Dataset<Row> table, Rendered name, Candidate candidate) {
    this.table = table;
    this.name = name;
    this.candidate = candidate;
    Estimator<?> estimator = candidate.estimator();
    Position raw = candidate.placeOf(Parameters.FEATURE_COLUMNS.name());
    this.features =
        candidate
            .featureColumns()
            .map(names ->
                names.stream().map(each -> FeatureLearning.field(table, each, raw)).toList())
            .orElseGet(() -> List.of(vectorField(estimator)));
    this.label = Parameters.column(estimator, "labelCol").map(this::labelField);
  }

  private StructField field(String column, String parameter, String advice) {
    try {
      return Tables.field(table, column, candidate.placeOf(parameter));
    } catch (ScriptException unknown) {
      throw new ScriptException(
          unknown.diagnostics().get(0).withNote("in the table '%s'; %s".formatted(name, advice)));
    }
  }

  private StructField vectorField(Estimator<?> estimator) {
    String advice = "featureCols=\"a,b\" names raw columns to learn from, and featuresCol a vector";
    StructField field =
        field(Parameters.column(estimator, "featuresCol").orElse(""), "featuresCol", advice);
    if (Linalg.VECTOR.accept(field.dataType()).isEmpty()) {
      throw new ScriptException(
          candidate.placeOf("featuresCol"),
          "the features '%s' are %s, not a vector or an array of numbers"
              .formatted(field.name(), field.dataType().simpleString()),
          advice);
    }
    return field;
  }

  private StructField labelField(String column) {
    StructField field = field(column, "labelCol", "labelCol names the label");
    if (!RawColumns.takes(field.dataType())) {
      throw new ScriptException(
          candidate.placeOf("labelCol"),
          "the label '%s' is %s, not a number, text or boolean"
              .formatted(field.name(), field.dataType().simpleString()));
    }
    return field;
  }

  Rendered name() {
    return name;
  }

  Dataset<Row> table() {
    return table;
  }

  Optional<StructField> label() {
    return label;
  }

  /** Returns what two candidates have in common if they read the same things in the same way. */
  Object identity() {
    return List.of(name.text(), features, label, candidate.algorithm().task());
  }

  /** Returns the weights and the like, by the parameter that names each. */
  Map<String, StructField> furtherColumns() {
    Map<String, StructField> further = new TreeMap<>();
    for (String parameter : FURTHER_COLUMNS) {
      Parameters.column(candidate.estimator(), parameter)
          .ifPresent(
              column -> further.put(parameter, field(column, parameter, "see " + parameter)));
    }
    return further;
  }

  List<StructField> featureFields() {
    return features;
  }

  Stream<String> columnsRead() {
    return Stream.concat(features.stream(), label.stream()).map(StructField::name);
  }

  Column vector(Encoding encoding) {
    return Columns.call(
        table,
        "features",
        encoding.rawColumns().map(RawColumns::encoder).orElse(VectorOf::fromArray),
        features.stream().map(field -> Tables.column(field.name())).toArray(Column[]::new));
  }

  /** Returns the class or number to predict. */
  Column target(Encoding encoding) {
    StructField field = label.orElseThrow();
    return encoding.labels() == null
        ? Tables.column(field.name()).cast("double")
        : encoding.labels().classOf(table, field);
  }

  /**
   * Refuses what no model could learn from, in one pass. Returns the size of the vectors, if any.
   */
  int check() {
    Map<Column, String> flaws = new LinkedHashMap<>();
    label.ifPresent(field -> {
      Column value = Tables.column(field.name());
      flaws.put(value.isNull(), "the label '%s' is null".formatted(field.name()));
      if (candidate.algorithm().task() == Task.REGRESSION) {
        flaws.put(
            coalesce(isFinite(value.try_cast("double")), lit(false)).equalTo(false),
            "the label '%s' is no finite number".formatted(field.name()));
      }
    });
    Column size = lit(0);
    if (candidate.featureColumns().isEmpty()) {
      Column vector = vector(new Encoding(List.of(), false, null));
      Column values = unwrap_udt(vector).getField("values");
      String subject = "the vector '%s' ".formatted(features.get(0).name());
      flaws.put(vector.isNull(), subject + "is null, or was made from a null,");
      flaws.put(not(forall(values, Examples::isFinite)), subject + "holds NaN or an infinity");
      size = coalesce(unwrap_udt(vector).getField("size"), array_size(values));
    }
    Stream<Column> counts = flaws.keySet().stream().map(functions::count_if);
    Row found =
        table
            .select(
                Stream.concat(counts, Stream.of(count(lit(1)), min(size), max(size)))
                    .toArray(Column[]::new))
            .head();
    long rows = found.getLong(flaws.size());
    if (rows == 0) {
      throw new ScriptException(name.position(), "the table '%s' has no rows".formatted(name));
    }
    int flaw = 0;
    for (String problem : flaws.values()) {
      long flawed = found.getLong(flaw++);
      if (flawed > 0) {
        throw new ScriptException(
            name.position(),
            "%s in %d of the %d rows of '%s'".formatted(problem, flawed, rows, name),
            "mend those rows, or leave them out with 'where'");
      }
    }
    int least = found.getInt(flaw + 1);
    if (least != found.getInt(flaw + 2)) {
      throw new ScriptException(
          name.position(),
          "the vectors in '%s' differ in size, from %d to %d features"
              .formatted(name, least, found.getInt(flaw + 2)));
    }
    return least;
  }

  /** Spark puts NaN above infinity. */
  private static Column isFinite(Column number) {
    return abs(number).lt(Double.POSITIVE_INFINITY);
  }
}

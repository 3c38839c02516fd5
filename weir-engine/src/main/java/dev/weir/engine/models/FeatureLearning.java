package dev.weir.engine.models;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.desc;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.nanvl;
import static org.apache.spark.sql.functions.nullif;
import static org.apache.spark.sql.functions.posexplode;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.trim;
import static org.apache.spark.sql.functions.when;

import dev.weir.engine.catalyst.models.RawColumns;
import dev.weir.engine.core.Cells;
import dev.weir.engine.core.Tables;
import dev.weir.engine.runtime.models.FeatureColumn;
import dev.weir.engine.runtime.types.Linalg;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Learns how each raw column becomes features, in two passes however many columns there are. */
final class FeatureLearning {
  private static final int MOST_CATEGORIES = 1000;

  /** Text with more values than this, most of them numbers, is taken for numbers with a flaw. */
  private static final int FEW_VALUES = 32;

  private final Dataset<Row> table;
  private final Position place;
  private final Consumer<String> notices;

  FeatureLearning(Dataset<Row> table, Position place, Consumer<String> notices) {
    this.table = table;
    this.place = place;
    this.notices = notices;
  }

  static StructField field(Dataset<Row> table, String name, Position place) {
    StructField field = Tables.field(table, name, place);
    if (!RawColumns.takes(field.dataType())) {
      throw new ScriptException(
          place,
          "the feature '%s' is %s, and featureCols takes numbers, text and booleans"
              .formatted(field.name(), field.dataType().simpleString()),
          Linalg.isVector(field.dataType()) || field.dataType() instanceof ArrayType
              ? "featuresCol names a vector or array"
              : "select numbers from it first, as hour(t) or dayofweek(t) do");
    }
    return field;
  }

  List<FeatureColumn> learn(List<String> names) {
    List<StructField> fields = names.stream().map(name -> field(table, name, place)).toList();
    List<Row> all = profiles(fields);
    List<String> categorical =
        IntStream.range(0, fields.size())
            .filter(index -> isCategory(fields.get(index), all.get(index)))
            .mapToObj(index -> fields.get(index).name())
            .toList();
    Map<String, List<@Nullable String>> values = frequentValues(categorical);
    List<FeatureColumn> columns = new ArrayList<>();
    for (StructField field : fields) {
      Row profile = all.get(columns.size());
      List<@Nullable String> frequent = values.get(field.name());
      columns.add(
          frequent == null ? numbers(field, profile) : categories(field.name(), frequent, profile));
    }
    return columns;
  }

  /** With a row for each cell, the query stays small for hundreds of columns. */
  private List<Row> profiles(List<StructField> fields) {
    Column number = nanvl(col("number"), lit(null));
    Column text = nullif(trim(col("text")), lit(""));
    Column word = when(col("number").isNull(), text);
    return Cells.of(table, fields, FeatureLearning::cell)
        .groupBy(Cells.POSITION)
        .agg(
            count(lit(1)).as("rows"),
            count(number).as("numbers"),
            avg(number).as("mean"),
            count(word).as("words"),
            min(word).as("word"),
            count_if(text.rlike("^0\\d")).as("codes"))
        .collectAsList()
        .stream()
        .sorted(Comparator.comparingInt(row -> row.getInt(0)))
        .toList();
  }

  private static List<Column> cell(Column value, DataType type) {
    return List.of(
        value.try_cast("double").as("number"),
        (type instanceof StringType ? value : lit(null)).cast("string").as("text"));
  }

  /**
   * Text that holds only numbers, as a CSV file's often does, is numbers; a leading zero is not.
   */
  private static boolean isCategory(StructField field, Row profile) {
    return field.dataType() instanceof StringType
        && (profile.<Long>getAs("words") > 0 || profile.<Long>getAs("codes") > 0);
  }

  private FeatureColumn numbers(StructField field, Row profile) {
    long numbers = profile.<Long>getAs("numbers");
    if (numbers == 0 || !Double.isFinite(profile.<Double>getAs("mean"))) {
      throw new ScriptException(
          place,
          "the feature '%s' %s"
              .formatted(
                  field.name(), numbers == 0 ? "has no value in any row" : "holds an infinity"));
    }
    return new FeatureColumn(
        field.name(),
        List.of(),
        false,
        profile.<Double>getAs("mean"),
        numbers < profile.<Long>getAs("rows"));
  }

  private FeatureColumn categories(String name, List<@Nullable String> frequent, Row profile) {
    if (frequent.size() > FEW_VALUES
        && profile.<Long>getAs("codes") == 0
        && profile.<Long>getAs("numbers") > profile.<Long>getAs("words")) {
      throw new ScriptException(
          place,
          "the feature '%s' is mostly numbers, but also holds '%s'"
              .formatted(name, profile.<String>getAs("word")),
          "try_cast(%1$s as double) makes it numbers, and concat('#', %1$s) categories"
              .formatted(name));
    }
    boolean pooled = frequent.size() > MOST_CATEGORIES;
    if (pooled) {
      notices.accept(
          "the feature '%s' has more than %d values; all but the most frequent count as one"
              .formatted(name, MOST_CATEGORIES));
    }
    return new FeatureColumn(
        name, pooled ? frequent.subList(0, MOST_CATEGORIES) : frequent, pooled, 0, false);
  }

  /** Returns each column's most frequent values, one more than are kept. */
  private Map<String, List<@Nullable String>> frequentValues(List<String> names) {
    Map<String, List<@Nullable String>> values = new HashMap<>();
    if (!names.isEmpty()) {
      table
          .select(posexplode(array(names.stream().map(Tables::column).toArray(Column[]::new))))
          .groupBy("pos", "col")
          .count()
          .withColumn(
              "rank",
              row_number().over(Window.partitionBy("pos").orderBy(desc("count"), col("col"))))
          .where(col("rank").leq(MOST_CATEGORIES + 1))
          .collectAsList()
          .stream()
          .sorted(Comparator.comparingInt(row -> row.<Integer>getAs("rank")))
          .forEach(row ->
              values
                  .computeIfAbsent(names.get(row.getInt(0)), name -> new ArrayList<>())
                  .add(row.getString(1)));
    }
    return values;
  }
}

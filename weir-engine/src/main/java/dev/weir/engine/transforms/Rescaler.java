package dev.weir.engine.transforms;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.nanvl;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.percentile_approx;
import static org.apache.spark.sql.functions.stddev_samp;
import static org.apache.spark.sql.functions.when;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Numbers;
import dev.weir.engine.core.Tables;
import dev.weir.engine.runtime.transforms.Scaling;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** The operators that replace columns by rescaled numbers. */
public abstract class Rescaler extends Transformer<Scaling> {
  private static final double FENCE_IN_QUARTILE_RANGES = 1.5;

  /**
   * Quartiles are exact up to about this many rows, and off by at most one row in as many above.
   */
  private static final int QUARTILE_ACCURACY = 100_000;

  private static final Option<List<String>> COLUMNS =
      Tables.namesOption("inputCols", "The columns to replace, with commas between them.");
  private static final Option<Boolean> REMOVE_OUTLIERS =
      Option.flag(
          "removeOutlierValue", "Whether outliers give way to the median; false by default.");
  private static final Option<Double> LOW =
      Numbers.option("min", "What min-max makes of the least value; 0 by default.");
  private static final Option<Double> HIGH =
      Numbers.option("max", "What min-max makes of the greatest value; 1 by default.");

  /** {@code train ... as ScalerInPlace}. */
  public static final class Scaler extends Rescaler {
    private static final Option<Scaling.Method> METHOD =
        Option.choice(
            "scaleMethod",
            "How to rescale; log2 by default.",
            Map.of(
                "log2", Scaling.Method.LOG2,
                "logn", Scaling.Method.LOGN,
                "log10", Scaling.Method.LOG10,
                "sqrt", Scaling.Method.SQRT,
                "abs", Scaling.Method.ABS,
                "min-max", Scaling.Method.MIN_MAX));

    public Scaler() {
      super("ScalerInPlace", "Replaces columns by their logarithm, root or place in their range.");
    }

    @Override
    public OptionSet options() {
      return OptionSet.of(COLUMNS, METHOD, LOW, HIGH, REMOVE_OUTLIERS);
    }

    @Override
    Scaling.Method methodOf(Options options) {
      return options.find(METHOD).orElse(Scaling.Method.LOG2);
    }
  }

  /** {@code train ... as NormalizeInPlace}. */
  public static final class Normalizer extends Rescaler {
    private static final Map<String, Scaling.Method> METHODS =
        Map.of("standard", Scaling.Method.STANDARD, "p-norm", Scaling.Method.P_NORM);
    private static final Option<Scaling.Method> METHOD =
        Option.choice("method", "How to normalize; standard by default.", METHODS);
    private static final Option<Scaling.Method> ALIAS =
        Option.choice("scaleMethod", "The same as method.", METHODS);

    public Normalizer() {
      super("NormalizeInPlace", "Replaces columns by z-scores, or scales each row to length 1.");
    }

    @Override
    public OptionSet options() {
      return OptionSet.of(COLUMNS, METHOD, ALIAS, REMOVE_OUTLIERS);
    }

    @Override
    Scaling.Method methodOf(Options options) {
      return options.find(METHOD).or(() -> options.find(ALIAS)).orElse(Scaling.Method.STANDARD);
    }
  }

  private Rescaler(String name, String description) {
    super(name, description, Scaling.class);
  }

  abstract Scaling.Method methodOf(Options options);

  @Override
  final Learner<Scaling> learner(Invocation invocation, Rendered name) {
    Options options = invocation.options();
    List<String> columns = invocation.required(COLUMNS);
    Position place = invocation.placeOf(COLUMNS);
    Scaling.Method method = methodOf(options);
    double low = options.find(LOW).orElse(0.0);
    double high = options.find(HIGH).orElse(1.0);
    if (!(low < high && Double.isFinite(high - low))) {
      throw new ScriptException(invocation.placeOf(LOW), "min must be below max, and both finite");
    }
    boolean fenced = options.find(REMOVE_OUTLIERS).orElse(false);
    return table -> {
      List<Column> values =
          columns.stream().map(each -> nanvl(number(table, each, place), lit(null))).toList();
      return () -> {
        Survey survey = new Survey(table, name, columns);
        List<Scaling.@Nullable Fences> fences =
            fenced ? fences(survey, values) : Collections.nCopies(values.size(), null);
        return new Scaling(method, columns, spreads(survey, values, fences, method), low, high);
      };
    };
  }

  private static List<Scaling.@Nullable Fences> fences(Survey survey, List<Column> values) {
    List<Scaling.@Nullable Fences> fences = new ArrayList<>();
    for (double[] quartiles :
        survey.of(index ->
            percentile_approx(
                values.get(index), lit(new double[] {0.25, 0.5, 0.75}), lit(QUARTILE_ACCURACY)))) {
      double margin = FENCE_IN_QUARTILE_RANGES * (quartiles[2] - quartiles[0]);
      fences.add(new Scaling.Fences(quartiles[0] - margin, quartiles[2] + margin, quartiles[1]));
    }
    return fences;
  }

  private static List<Scaling.Spread> spreads(
      Survey survey,
      List<Column> values,
      List<Scaling.@Nullable Fences> fences,
      Scaling.Method method) {
    if (method != Scaling.Method.MIN_MAX && method != Scaling.Method.STANDARD) {
      return fences.stream().map(each -> new Scaling.Spread(each, 0, 1)).toList();
    }
    List<double[]> found =
        survey.of(index -> {
          Column value = within(fences.get(index), values.get(index));
          return method == Scaling.Method.MIN_MAX
              ? array(min(value), max(value).minus(min(value)))
              : array(avg(value), coalesce(stddev_samp(value), lit(0.0)));
        });
    return IntStream.range(0, values.size())
        .mapToObj(index ->
            new Scaling.Spread(fences.get(index), found.get(index)[0], found.get(index)[1]))
        .toList();
  }

  private static Column within(Scaling.@Nullable Fences fences, Column value) {
    return fences == null
        ? value
        : when(not(value.between(fences.lower(), fences.upper())), fences.median())
            .otherwise(value);
  }

  @Override
  final Dataset<Row> change(
      Dataset<Row> table, Scaling what, FunctionDefinition function, Position place) {
    Column scaled = Columns.call(table, name(), function, numbers(table, what.columns(), place));
    String all = "all scaled " + UUID.randomUUID();
    Map<String, Column> replaced = new LinkedHashMap<>();
    what.columns()
        .forEach(column ->
            replaced.put(
                Tables.field(table, column, place).name(),
                Tables.column(all).getItem(replaced.size())));
    return table.withColumn(all, scaled).withColumns(replaced).drop(all);
  }
}

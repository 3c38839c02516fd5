package dev.weir.engine.transforms;

import static java.util.stream.Collectors.toSet;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.nanvl;
import static org.apache.spark.sql.functions.percentile_approx;

import com.google.common.base.Preconditions;
import com.google.common.collect.Comparators;
import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Numbers;
import dev.weir.engine.core.ParameterGroups;
import dev.weir.engine.core.Tables;
import dev.weir.engine.runtime.transforms.Buckets;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code train ... as Discretizer}: adds the number of the bucket that a column's value is in. */
public final class Discretizer extends Transformer<Buckets> {
  private static final int ACCURACY = 10_000;

  private enum Method {
    BUCKETIZER,
    QUANTILE
  }

  private static final Option<Method> METHOD =
      Option.choice("method", "Whether splits are given, or are quantiles.", Method.class);
  private static final Option<Rendered> INPUT = Option.text("inputCol", "The column of numbers.");
  private static final Option<Rendered> OUTPUT =
      Option.text("outputCol", "The column to add; the input's name and _bucket by default.");
  private static final Option<List<Double>> SPLITS = splitsOption("splits", "The buckets' bounds.");
  private static final Option<List<Double>> SPLIT_ARRAY =
      splitsOption("splitArray", "The same as splits.");
  private static final Option<Integer> BUCKETS =
      Option.count("numBuckets", "How many buckets of like size to make; 2 by default.", 2);
  private static final Option<Buckets.Invalid> INVALID =
      Option.choice(
          "handleInvalid", "What becomes of NaN; an error by default.", Buckets.Invalid.class);
  private static final List<Option<?>> ALL =
      List.of(METHOD, INPUT, OUTPUT, SPLITS, SPLIT_ARRAY, BUCKETS, INVALID);

  /** One column's options. Without splits, quantiles are looked for. */
  private record Wanted(
      Rendered input, String output, List<Double> splits, int buckets, Buckets.Invalid invalid) {}

  public Discretizer() {
    super("Discretizer", "Adds the number of each value's bucket.", Buckets.class);
  }

  private static Option<List<Double>> splitsOption(String name, String description) {
    return Option.parsed(
        name,
        description,
        "at least three rising " + Numbers.LIST,
        text -> {
          List<Double> splits = Numbers.parseList(text);
          Preconditions.checkArgument(
              splits.size() >= 3 && Comparators.isInStrictOrder(splits, Double::compare));
          return splits;
        });
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(ALL.toArray(Option<?>[]::new)).handingOn(List::of, ParameterGroups.PREFIX);
  }

  @Override
  public Set<String> parameters() {
    return ALL.stream().map(Option::name).collect(toSet());
  }

  @Override
  boolean writesData() {
    return false;
  }

  private static Wanted wanted(ParameterGroups.Group group, Invocation invocation) {
    Rendered input = group.find(INPUT).orElseGet(() -> invocation.required(INPUT));
    Optional<List<Double>> splits = group.find(SPLITS).or(() -> group.find(SPLIT_ARRAY));
    Optional<Integer> buckets = group.find(BUCKETS);
    boolean quantiles = group.find(METHOD).map(Method.QUANTILE::equals).orElse(buckets.isPresent());
    if (quantiles ? splits.isPresent() : (splits.isEmpty() || buckets.isPresent())) {
      throw new ScriptException(
          input.position(),
          "the method 'bucketizer' takes splits, and 'quantile' takes numBuckets; give one of the two");
    }
    return new Wanted(
        input,
        group.find(OUTPUT).map(Rendered::text).orElse(input + "_bucket"),
        splits.orElse(List.of()),
        buckets.orElse(2),
        group.find(INVALID).orElse(Buckets.Invalid.ERROR));
  }

  @Override
  Learner<Buckets> learner(Invocation invocation, Rendered name) {
    List<Wanted> all =
        ParameterGroups.read(invocation.options(), ALL).values().stream()
            .map(group -> wanted(group, invocation))
            .toList();
    List<Wanted> open = all.stream().filter(wanted -> wanted.splits.isEmpty()).toList();
    return table -> {
      all.forEach(wanted -> number(table, wanted.input.text(), wanted.input.position()));
      return () -> {
        List<double[]> quantiles =
            open.isEmpty()
                ? List.of()
                : new Survey(table, name, namesOf(open))
                    .of(index -> quantiles(table, open.get(index)));
        return new Buckets(
            namesOf(all),
            all.stream()
                .map(wanted ->
                    new Buckets.Bounds(
                        wanted.splits.isEmpty()
                            ? withOpenEnds(quantiles.get(open.indexOf(wanted)))
                            : wanted.splits,
                        wanted.invalid,
                        wanted.output))
                .toList());
      };
    };
  }

  private static List<String> namesOf(List<Wanted> all) {
    return all.stream().map(wanted -> wanted.input.text()).toList();
  }

  private static Column quantiles(Dataset<Row> table, Wanted wanted) {
    double[] shares =
        IntStream.range(1, wanted.buckets)
            .mapToDouble(step -> (double) step / wanted.buckets)
            .toArray();
    Column value = nanvl(number(table, wanted.input.text(), wanted.input.position()), lit(null));
    return percentile_approx(value, lit(shares), lit(ACCURACY));
  }

  private static List<Double> withOpenEnds(double[] inner) {
    return DoubleStream.concat(
            DoubleStream.of(inner).map(split -> split + 0.0),
            DoubleStream.of(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY))
        .distinct()
        .sorted()
        .boxed()
        .toList();
  }

  @Override
  Dataset<Row> change(
      Dataset<Row> table, Buckets what, FunctionDefinition function, Position place) {
    Column buckets = Columns.call(table, name(), function, numbers(table, what.columns(), place));
    String all = "all buckets " + UUID.randomUUID();
    Dataset<Row> changed = table.withColumn(all, buckets);
    for (int index = 0; index < what.bounds().size(); index++) {
      Buckets.Bounds bounds = what.bounds().get(index);
      Column bucket = Tables.column(all).getItem(index);
      changed = Tables.adding(changed, bounds.output(), bucket, place);
      changed =
          bounds.invalid() == Buckets.Invalid.SKIP ? changed.where(bucket.isNotNull()) : changed;
    }
    return changed.drop(all);
  }
}

package dev.weir.engine.profiling;

import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.ceil;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.floor;
import static org.apache.spark.sql.functions.get;
import static org.apache.spark.sql.functions.length;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.negate;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.skewness;
import static org.apache.spark.sql.functions.stddev_samp;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.trim;
import static org.apache.spark.sql.functions.when;

import dev.weir.engine.core.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;

/** What one or two passes over a table tell about one of its columns. Blank text is no value. */
final class Profile {
  private static final List<Double> QUARTILES = List.of(0.25, 0.5, 0.75);

  private final StructField field;
  private final Map<String, Object> facts = new HashMap<>();

  private Profile(StructField field) {
    this.field = field;
  }

  /** The second pass sorts each column's distinct values, and is left out unless it is needed. */
  static List<Profile> of(Dataset<Row> table, boolean ranks) {
    List<Profile> profiles = Stream.of(table.schema().fields()).map(Profile::new).toList();
    Dataset<Row> values = Values.of(table);
    note(totals(values), profiles);
    if (ranks) {
      note(ranks(values, profiles), profiles);
    }
    return profiles;
  }

  private static void note(Dataset<Row> facts, List<Profile> profiles) {
    List<String> names = List.of(facts.columns());
    for (Row row : facts.collectAsList()) {
      for (int index = 1; index < names.size(); index++) {
        if (!row.isNullAt(index)) {
          profiles.get(row.getInt(0)).facts.put(names.get(index), row.get(index));
        }
      }
    }
  }

  private static Column isBlank() {
    return coalesce(trim(col(Values.TEXT)).equalTo(""), lit(false));
  }

  /** These all have numbers for their state, so that Spark keeps them in a hash table. */
  private static Dataset<Row> totals(Dataset<Row> values) {
    Column number = col(Values.NUMBER);
    Column length = length(col(Values.TEXT));
    return values
        .groupBy(Cells.POSITION)
        .agg(
            functions.count(lit(1)).as("rows"),
            count_if(Values.isPresent()).as("present"),
            count_if(isBlank()).as("blank"),
            min(length).as("shortest"),
            max(length).as("longest"),
            avg(number).as("mean"),
            stddev_samp(number).as("deviation"),
            skewness(number).as("skewness"));
  }

  private static Dataset<Row> ranks(Dataset<Row> values, List<Profile> profiles) {
    Column count = col("count");
    Column upTo =
        sum(count)
            .over(
                Window.partitionBy(Cells.POSITION)
                    .orderBy(Values.NUMBER, Values.EXACT, Values.TEXT)
                    .rowsBetween(Window.unboundedPreceding(), Window.currentRow()));
    Column last =
        get(
            lit(profiles.stream().mapToLong(profile -> profile.count("present") - 1).toArray()),
            col(Cells.POSITION));
    List<Column> facts = new ArrayList<>();
    facts.add(min(Values.whole()).as("least"));
    facts.add(max(Values.whole()).as("greatest"));
    facts.add(max(struct(count, Values.whole())).getField("col2").as("lastMode"));
    facts.add(min(struct(negate(count), Values.whole())).getField("col2").as("firstMode"));
    for (double share : QUARTILES) {
      Column rank = last.multiply(share);
      facts.add(min(when(col("upTo").gt(floor(rank)), col(Values.NUMBER))).as("below " + share));
      facts.add(min(when(col("upTo").gt(ceil(rank)), col(Values.NUMBER))).as("above " + share));
    }
    return Values.counted(values.where(Values.isPresent().and(not(isBlank()))))
        .withColumn("upTo", upTo)
        .groupBy(Cells.POSITION)
        .agg(functions.count(lit(1)).as("distinct"), facts.toArray(Column[]::new));
  }

  StructField field() {
    return field;
  }

  long count(String fact) {
    return ((Number) facts.getOrDefault(fact, 0L)).longValue();
  }

  Optional<Double> number(String fact) {
    return Optional.ofNullable((Number) facts.get(fact)).map(Number::doubleValue);
  }

  Optional<String> value(String fact) {
    return Optional.ofNullable((Row) facts.get(fact))
        .map(value -> Values.shown(value, field.dataType()));
  }

  /** Interpolates between the two nearest values, as Spark's {@code percentile} does. */
  Optional<Double> quartile(double share) {
    double beyond = (count("present") - 1) * share % 1;
    return number("below " + share)
        .flatMap(below ->
            number("above " + share)
                .map(above -> above.equals(below) ? below : below * (1 - beyond) + above * beyond));
  }
}

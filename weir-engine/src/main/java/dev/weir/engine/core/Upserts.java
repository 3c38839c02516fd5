package dev.weir.engine.core;

import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lag;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.when;

import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.functions;

/**
 * The key of a save that upserts, and what its rows come to for each key, whatever the store.
 *
 * <p>The results are lazy and read their input once, as a stream's batch demands. A null or a
 * repeated key fails the job that computes them, so a sink must commit only after that job.
 */
public final class Upserts {
  public static final Option<List<String>> ID_COLS =
      Tables.namesOption(
          "idCols", "The columns that identify a row. A row replaces the one with the same key.");
  public static final Option<List<String>> ID_COL =
      Tables.namesOption("idCol", "Another name for idCols.");
  public static final Option<Rendered> ORDER_COL =
      Option.text("orderCol", "Of the rows with one key, the greatest in this column wins.");

  /** The first column of {@link #netChanges}, which holds one of the three symbols below. */
  public static final String OP = "_op";

  public static final String INSERT = "+I";
  public static final String UPDATE = "+U";
  public static final String DELETE = "-D";

  /** What is said of a key that two rows of a changelog's result share. */
  public static final String NOT_A_KEY =
      "is in more than one row of the result; idCols must identify its rows";

  private static final String BATCH = "_batch";
  private static final String WINS = "_weir_wins";

  private final List<String> keys;
  private final Position keysPlace;
  private final Optional<Rendered> order;

  private Upserts(List<String> keys, Position keysPlace, Optional<Rendered> order) {
    this.keys = keys;
    this.keysPlace = keysPlace;
    this.order = order;
  }

  /** Reads the three options, without Spark. Returns empty if the save names no key. */
  public static Optional<Upserts> of(Invocation invocation, OutputMode mode) {
    Options given = invocation.options();
    Optional<Rendered> order = given.find(ORDER_COL);
    List<Option<List<String>>> named =
        Stream.of(ID_COLS, ID_COL).filter(option -> given.find(option).isPresent()).toList();
    if (named.size() > 1) {
      throw new ScriptException(
          invocation.placeOf(ID_COL), "idCol and idCols are one option; give only one of them");
    }
    if (order.isPresent() && named.isEmpty()) {
      throw new ScriptException(
          order.get().position(), "orderCol chooses among the rows of a key, so it needs idCols");
    }
    if (order.isPresent() && mode == OutputMode.CHANGELOG) {
      throw new ScriptException(
          order.get().position(),
          "a changelog cannot take orderCol: when a winner is deleted, the next best row is gone",
          "keep one row per key in the query, with row_number()");
    }
    return named.stream()
        .findFirst()
        .map(ids -> new Upserts(invocation.required(ids), invocation.placeOf(ids), order));
  }

  /** Returns a changelog without the two columns that make it one. */
  public static Dataset<Row> queryColumns(Dataset<Row> changelog) {
    return changelog.drop(OP, BATCH);
  }

  /** Returns where the key was named, for a store's own complaints about it. */
  public Position place() {
    return keysPlace;
  }

  /** Returns the key's columns as the table spells them, or refuses one that it lacks. */
  public List<String> keysIn(Dataset<Row> table) {
    return keys.stream().map(key -> Tables.field(table, key, keysPlace).name()).toList();
  }

  /** Likewise for orderCol. A store keeps a row that is greater in it than the one that comes. */
  public Optional<String> orderIn(Dataset<Row> table) {
    return order.map(name -> Tables.field(table, name.text(), name.position()).name());
  }

  /**
   * Returns one row for each key. With orderCol the greatest wins and null loses; rows that tie for
   * first place must be equal. Without it, no key may repeat.
   */
  public Dataset<Row> onePerKey(Dataset<Row> rows) {
    Optional<String> by = orderIn(rows);
    if (by.isEmpty()) {
      Column place = row_number().over(byKey(rows).orderBy(lit(0)));
      return winners(
          rows,
          place,
          place.gt(1),
          " is in more than one row; remove the repeats, or let the option orderCol pick the winner");
    }
    WindowSpec bestFirst = byKey(rows).orderBy(Tables.column(by.get()).desc_nulls_last());
    Column place = row_number().over(bestFirst);
    Column whole = functions.struct(columns(List.of(rows.columns())));
    // Maps cannot be compared, and their text can.
    Column differs = asText(lag(whole, 1).over(bestFirst)).notEqual(asText(whole));
    return winners(
        rows,
        place,
        place.gt(1).and(functions.rank().over(bestFirst).equalTo(1)).and(differs),
        " has different rows that tie for the greatest " + by.get());
  }

  /** Like {@link #onePerKey}, but spares the shuffle where it can, if the store finds repeats. */
  public Dataset<Row> leavingRepeatsToStore(Dataset<Row> rows) {
    return order.isPresent() ? onePerKey(rows) : winners(rows, lit(1), lit(false), "");
  }

  /**
   * Takes one batch of a changelog, with its {@code _op} and {@code _batch}, and returns a row for
   * each key that it touches: {@link #OP}, then the query's columns. {@link #INSERT} says that the
   * batch takes no row of that key back.
   *
   * <p>A row changes at most once a batch. So what a batch adds stands at its end, in whatever
   * order it comes, and a key that is added twice is not a key.
   */
  public Dataset<Row> netChanges(Dataset<Row> changelog) {
    Dataset<Row> rows = changelog.drop(BATCH);
    Column adds = Tables.column(OP).startsWith("+");
    WindowSpec addedFirst = byKey(rows).orderBy(adds.desc());
    Column place = row_number().over(addedFirst);
    Column isAlone = functions.lead(Tables.column(OP), 1).over(addedFirst).isNull();
    Column net = when(functions.not(adds), DELETE).when(isAlone, INSERT).otherwise(UPDATE);
    String netName = "_weir_net";
    return winners(rows.withColumn(netName, net), place, place.gt(1).and(adds), " " + NOT_A_KEY)
        .withColumn(OP, Tables.column(netName))
        .drop(netName);
  }

  private WindowSpec byKey(Dataset<Row> rows) {
    return Window.partitionBy(columns(keysIn(rows)));
  }

  /** The checks are part of the filter, so that no optimization can prune them. */
  private Dataset<Row> winners(Dataset<Row> rows, Column place, Column clashes, String clash) {
    List<String> names = keysIn(rows);
    Column key = describe(names, Tables::column);
    Column anyNull =
        names.stream().map(name -> Tables.column(name).isNull()).reduce(Column::or).orElseThrow();
    Column wins =
        when(anyNull, raise_error(concat(key, lit(" holds a null, which identifies no row"))))
            .when(clashes, raise_error(concat(key, lit(clash))))
            .otherwise(place.equalTo(1));
    return rows.withColumn(WINS, wins).where(Tables.column(WINS)).drop(WINS);
  }

  /** Returns the words that name a row's key in an error, given how to reach each column. */
  public static Column describe(List<String> names, Function<String, Column> column) {
    Column[] parts =
        names.stream()
            .map(name ->
                concat(
                    lit(name + "="),
                    functions.coalesce(column.apply(name).cast("string"), lit("null"))))
            .toArray(Column[]::new);
    return concat(lit("the key "), functions.concat_ws(", ", parts));
  }

  private static Column asText(Column row) {
    return functions.to_json(row, ExactOptions.JSON);
  }

  private static Column[] columns(List<String> names) {
    return names.stream().map(Tables::column).toArray(Column[]::new);
  }
}

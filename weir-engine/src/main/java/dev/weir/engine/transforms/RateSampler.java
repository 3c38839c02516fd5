package dev.weir.engine.transforms;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.rand;
import static org.apache.spark.sql.functions.round;
import static org.apache.spark.sql.functions.row_number;

import com.google.common.base.Preconditions;
import com.google.common.hash.Hashing;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Numbers;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/** {@code run ... as RateSampler}: marks each row as one of two parts, for good. */
public final class RateSampler implements Transform {
  private static final String PART = "__split__";
  private static final double TOLERANCE = 1e-9;

  private static final Option<Rendered> LABEL =
      Option.text(
          "labelCol", "The label that an exact split keeps in proportion; label by default.");
  private static final Option<Double> FIRST_SHARE =
      Option.parsed(
          "sampleRate",
          "The shares of parts 0 and 1; 0.9,0.1 by default.",
          "two shares that add up to 1, such as 0.8,0.2",
          text -> {
            List<Double> shares = Numbers.parseList(text);
            Preconditions.checkArgument(
                shares.size() == 2
                    && Collections.min(shares) >= 0
                    && Math.abs(shares.get(0) + shares.get(1) - 1) < TOLERANCE);
            return shares.get(0);
          });
  private static final Option<Boolean> EXACT =
      Option.flag("isSplitWithSubLabel", "Whether each label is split exactly; false by default.");
  private static final Option<Integer> SEED =
      Option.count("seed", "Where the random numbers start; 0 by default.", 0);

  @Override
  public String name() {
    return "RateSampler";
  }

  @Override
  public String description() {
    return "Adds the column " + PART + ", 0 or 1, to split a table at random.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(FIRST_SHARE, EXACT, LABEL, SEED);
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    // The rows are stored as marked. Computed again, they might come in another order and change
    // sides.
    return Step.of(workspace -> Optional.of(marked(workspace, invocation, table).localCheckpoint()))
        .rehearsedBy(workspace -> Optional.of(marked(workspace, invocation, table)));
  }

  private static Dataset<Row> marked(Workspace workspace, Invocation invocation, Rendered name) {
    Options options = invocation.options();
    Dataset<Row> table = Tables.whole(workspace, name);
    double share = options.find(FIRST_SHARE).orElse(0.9);
    // A hash, since the same seed would give rand() the numbers that the table's own rand() had.
    Column draw = rand(Hashing.murmur3_128().hashInt(options.find(SEED).orElse(0)).asLong());
    boolean exact = options.find(EXACT).orElse(false);
    if (!exact && options.find(LABEL).isEmpty()) {
      return Tables.adding(table, PART, draw.geq(share).cast("int"), name.position());
    }
    Column label = invocation.column(table, LABEL, "label");
    WindowSpec alike = Window.partitionBy(label);
    Column second =
        exact
            ? row_number()
                .over(alike.orderBy(draw))
                .gt(round(count(lit(1)).over(alike).multiply(share)))
            : draw.geq(share);
    return Tables.adding(table, PART, second.cast("int"), name.position());
  }
}

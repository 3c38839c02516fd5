package dev.weir.engine.runtime.stream;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.Groups;
import dev.weir.engine.runtime.aggregate.Phase;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A grouping over a stream. A window's start and end are its last two keys.
 *
 * @param partitionKeys how many of the keys are no window's
 * @param change the input column of the change's symbol, if rows can be taken back
 * @param windows how the watermark judges its rows, if it closes windows
 * @param aggregatesEarly whether rows may be aggregated before the shuffle
 */
public record GroupOperator(
    Phase phase,
    int partitionKeys,
    int inputWidth,
    int change,
    @Nullable Lateness windows,
    Expiry expiry,
    Emits emits,
    Shape shape,
    Hops hops,
    boolean aggregatesEarly)
    implements Operator {
  /** Which groups a batch gives. */
  public enum Emits {
    CHANGES,
    CLOSED_WINDOWS,
    /** Every group, changed or not. */
    EVERYTHING
  }

  /** What rows a group's result makes. */
  public enum Shape {
    ONE_ROW,
    /** Its only call gives an array. Each element is a row, with its rank. */
    RANKED_ROWS,
    /** Likewise, but nothing reads the rank, so a row that only moves has not changed. */
    UNRANKED_ROWS
  }

  @Override
  public List<DataType> keyTypes() {
    return phase.keyTypes();
  }

  @Override
  public List<Aggregation> stateTypes() {
    return phase.aggregations();
  }

  @Override
  public Optional<Lateness> lateness() {
    return Optional.ofNullable(windows);
  }

  @Override
  public Pass open(Groups groups, Batch batch) {
    return new GroupPass(this, groups, batch);
  }

  @Override
  public String toString() {
    return stateTypes().stream()
        .map(Aggregation::name)
        .collect(joining(", ", emits.name().toLowerCase(Locale.ROOT) + " [", "]"));
  }
}

package dev.weir.engine.runtime.stream;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.runtime.aggregate.Phase;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A grouping over a stream. Its input rows hold the keys, a window's start and end, whether that is
 * the row's last window, the row's change symbol, and then each call's inputs. Its output rows hold
 * the keys, the window, the results, a change symbol, and a number that an update's two rows share.
 *
 * @param closes whether the watermark closes its windows
 * @param mergesWindows whether windows that overlap or touch are one session
 */
public record StreamPhase(
    List<DataType> keyTypes,
    List<Phase.Call> calls,
    Emits emits,
    boolean closes,
    boolean mergesWindows)
    implements Serializable {
  /** How many columns lie between the keys and the calls' inputs. */
  public static final int FRAME_COLUMNS = 4;

  /** What the grouping gives for a batch. */
  public enum Emits {
    CHANGES,
    CLOSED_WINDOWS,
    /** Every group, changed or not. */
    EVERYTHING
  }

  int startOrdinal() {
    return keyTypes.size();
  }

  int endOrdinal() {
    return keyTypes.size() + 1;
  }

  int isLastWindowOrdinal() {
    return keyTypes.size() + 2;
  }

  int changeOrdinal() {
    return keyTypes.size() + 3;
  }

  /** Returns what is stored for a key: its open windows, or one without bounds. */
  public StructType stateType() {
    StructType pane =
        new StructType()
            .add("start", DataTypes.LongType)
            .add("end", DataTypes.LongType)
            .add("rows", DataTypes.LongType);
    for (int call = 0; call < calls.size(); call++) {
      pane = pane.add("state" + call, calls.get(call).aggregation().storedType());
    }
    return new StructType().add("panes", DataTypes.createArrayType(pane));
  }

  List<DataType> outputTypes() {
    List<DataType> types = new ArrayList<>(keyTypes);
    types.addAll(List.of(DataTypes.LongType, DataTypes.LongType));
    calls.forEach(call -> types.add(call.aggregation().resultType()));
    types.addAll(List.of(DataTypes.StringType, DataTypes.LongType));
    return types;
  }

  @Override
  public String toString() {
    return calls.stream()
        .map(call -> call.aggregation().name())
        .collect(joining(", ", emits.name().toLowerCase(Locale.ROOT) + " [", "]"));
  }
}

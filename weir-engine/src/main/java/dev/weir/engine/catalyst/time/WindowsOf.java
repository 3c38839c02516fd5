package dev.weir.engine.catalyst.time;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.GeneratorNode;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.stream.Windows;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.collection.IterableOnce;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Flink's TUMBLE, HOP, CUMULATE and SESSION: gives a row once for each window that its time lies
 * in.
 */
public final class WindowsOf extends GeneratorNode {
  /** Marks a column as a window's "start" or "end". */
  public static final String BOUND = "weir.window.bound";

  /** Marks the columns of a window over a column that has a watermark. */
  public static final String EVENT_TIME = "weir.window.eventTime";

  private static final long MILLISECOND = 1000;

  private static final int RECENT_SLICES = 16;

  /** A stretch of time whose moments all have the same windows. */
  private record Slice(long number, Seq<InternalRow> rows) {}

  private transient @Nullable Slice @Nullable [] recent;
  private transient long sliceMicros;
  private final Windows windows;
  private final String zone;
  private final boolean onStream;
  private final int mostWindows;
  private final Seq<Expression> timeAndPartition;

  /** On a stream there is one more column, which tells a row's last window. */
  public WindowsOf(
      Windows windows,
      String zone,
      boolean onStream,
      int mostWindows,
      Seq<Expression> timeAndPartition) {
    super(windows, zone, onStream, mostWindows, timeAndPartition);
    this.mostWindows = mostWindows;
    this.windows = windows;
    this.zone = zone;
    this.onStream = onStream;
    this.timeAndPartition = timeAndPartition;
  }

  public Windows windows() {
    return windows;
  }

  public WindowsOf forStream() {
    return new WindowsOf(windows, zone, true, mostWindows, timeAndPartition);
  }

  /** Returns the generator of only the window that ends last. */
  public WindowsOf lastOnly() {
    return new WindowsOf(windows, zone, onStream, 1, timeAndPartition);
  }

  /** Returns the keys of a session, or empty for any other kind of window. */
  public Optional<List<Expression>> sessionKeys() {
    return Optional.of(list(timeAndPartition).subList(1, timeAndPartition.size()))
        .filter(keys -> windows.kind() == Windows.Kind.SESSION);
  }

  private Expression time() {
    return timeAndPartition.head();
  }

  @Override
  public Seq<Expression> children() {
    return timeAndPartition;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new WindowsOf(windows, zone, onStream, mostWindows, children);
  }

  @Override
  public StructType elementSchema() {
    DataType type = time().dataType();
    if (!(type instanceof TimestampType || type instanceof TimestampNTZType)) {
      throw new QueryException(
          SqlPlace.of(time().origin()),
          "a window needs a timestamp, and this column is of the type " + type.simpleString());
    }
    boolean timed = time() instanceof Attribute column && isEventTime(column.metadata());
    Function<String, Metadata> marked =
        bound ->
            new MetadataBuilder().putString(BOUND, bound).putBoolean(EVENT_TIME, timed).build();
    StructType columns =
        new StructType()
            .add("window_start", type, false, marked.apply("start"))
            .add("window_end", type, false, marked.apply("end"))
            .add("window_time", type, false, marked.apply("time"));
    return onStream ? columns.add("last_window", DataTypes.BooleanType, false) : columns;
  }

  public static boolean isEventTime(Metadata column) {
    return column.contains(EventTimeWatermark.delayKey())
        || (column.contains(EVENT_TIME) && column.getBoolean(EVENT_TIME));
  }

  @Override
  public IterableOnce<InternalRow> eval(InternalRow input) {
    if (windows.kind() == Windows.Kind.SESSION && !onStream) {
      throw new QueryException(
          SqlPlace.of(origin()),
          "SESSION works only on a stream; on a table, group by session_window(column, gap)");
    }
    if (!(time().eval(input) instanceof Long time)) {
      return seq(List.of());
    }
    if (recent == null) {
      recent = new Slice[RECENT_SLICES];
      sliceMicros = windows.sliceMicros();
    }
    long number = Math.floorDiv(time, sliceMicros);
    int slot = (int) (number & (RECENT_SLICES - 1));
    Slice slice = recent[slot];
    if (slice == null || slice.number != number) {
      slice = new Slice(number, rowsAt(time));
      recent[slot] = slice;
    }
    return slice.rows;
  }

  private Seq<InternalRow> rowsAt(long time) {
    List<InternalRow> rows = new ArrayList<>();
    for (Windows.Window window :
        windows.of(
            time,
            time().dataType() instanceof TimestampType
                ? DateTimeUtils.getZoneId(zone)
                : ZoneOffset.UTC)) {
      Object[] columns = {window.start(), window.end(), window.end() - MILLISECOND, rows.isEmpty()};
      rows.add(
          new GenericInternalRow(onStream ? columns : Arrays.copyOf(columns, columns.length - 1)));
    }
    return seq(rows.subList(0, Math.min(rows.size(), mostWindows)));
  }
}

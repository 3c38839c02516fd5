package dev.weir.engine.runtime.grid;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.bytes.IsoTime;
import dev.weir.engine.runtime.bytes.ZoneOffsets;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Converts cells to dates or timestamps: by the options' pattern, or else as they are spelt. */
final class TimeReader extends CellReader {
  private static final long MICROS_A_SECOND = 1_000_000;
  private static final long SECONDS_A_DAY = 86_400;
  private static final long MICROS_A_DAY = SECONDS_A_DAY * MICROS_A_SECOND;

  /** Spark would also take "45306" for a year, and "12:30" for a time today. */
  private static final Pattern FOR_SPARK =
      Pattern.compile("[+-]?\\d{4,6}-\\d\\d?-\\d\\d?([T ].*)?");

  private final DataType type;
  private final TimePattern pattern;
  private final TimePattern datePattern;
  private final Optional<Boolean> dayFirst;
  private final ZoneOffsets zone;
  private final Supplier<CellReader> spark;
  private final SpeltTime spelt = new SpeltTime();

  private final IsoTime iso = new IsoTime();

  TimeReader(StructField column, Conventions conventions) {
    super(column, conventions);
    this.type = column.dataType();
    this.pattern = type instanceof DateType ? new TimePattern(null) : conventions.patternOf(type);
    this.datePattern = conventions.patternOf(DataTypes.DateType);
    this.dayFirst = conventions.findDayFirst(column.metadata());
    this.zone = new ZoneOffsets(conventions.zone());
    this.spark = Suppliers.memoize(() -> new Others(column, conventions));
  }

  @Override
  boolean convertUsual(byte[] bytes, int from, int to, InternalRow row, int ordinal) {
    return pattern.isAbsent()
        && datePattern.isAbsent()
        && iso.read(bytes, from, to)
        && iso.put(type, zone, row, ordinal);
  }

  @Override
  boolean convert(Cells cells, int place, InternalRow row, int ordinal) {
    Long instant = pattern.read(cells, place);
    if (instant != null) {
      row.setLong(ordinal, instant);
      return true;
    }
    Long day = datePattern.read(cells, place);
    if (day != null) {
      putLocal(day, row, ordinal);
      return true;
    }
    if (!spelt.read(cells.text(), cells.trimmedStart(place), cells.trimmedEnd(place))) {
      return FOR_SPARK.matcher(cells.value(place)).matches()
          && spark.get().convert(cells, place, row, ordinal);
    }
    // One value cannot settle the order: its neighbours might then be read the other way round.
    boolean order = dayFirst.orElse(true);
    if (spelt.hasShortYear()
        || !spelt.isValid(order)
        || (spelt.hasOpenOrder() && dayFirst.isEmpty() && !spelt.isDotted())) {
      return false;
    }
    long local = spelt.epochDay(order) * MICROS_A_DAY + spelt.microOfDay();
    if (spelt.hasOffset() && type instanceof TimestampType) {
      row.setLong(ordinal, local - spelt.offsetSeconds() * MICROS_A_SECOND);
      return true;
    }
    putLocal(local, row, ordinal);
    return type instanceof DateType
        ? spelt.microOfDay() == 0
        : !(spelt.hasOffset() && type instanceof TimestampNTZType);
  }

  private void putLocal(long micros, InternalRow row, int ordinal) {
    if (type instanceof DateType) {
      row.setInt(ordinal, Math.toIntExact(Math.floorDiv(micros, MICROS_A_DAY)));
    } else if (type instanceof TimestampType) {
      row.setLong(ordinal, zone.instantOf(micros));
    } else {
      row.setLong(ordinal, micros);
    }
  }

  @Override
  Optional<String> findRemedy(char[] value) {
    if (spelt.read(value, 0, value.length)
        && spelt.hasOpenOrder()
        && !spelt.hasShortYear()
        && dayFirst.isEmpty()) {
      return Optional.of(TimeSurvey.ORDER_ADVICE);
    }
    return Optional.of(TimeSurvey.PATTERN_ADVICE + "; " + ReadOptions.LENIENT_ADVICE);
  }
}

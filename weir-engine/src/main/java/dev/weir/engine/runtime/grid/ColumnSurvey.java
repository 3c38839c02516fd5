package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.Place;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;

/** All the values of one column, from which its type follows. Mixed kinds give text. */
public final class ColumnSurvey implements Serializable {
  private final NumberSurvey numbers = new NumberSurvey();
  private final TimeSurvey times = new TimeSurvey();
  private boolean hasTruths;
  private boolean hasText;

  /** Takes cells into surveys. It serves one thread. */
  public static final class Surveyor {
    private final Conventions conventions;
    private final Supplier<Place> where;
    private final TimePattern datePattern;
    private final TimePattern timePattern;
    private final SpeltNumber number = new SpeltNumber();
    private final SpeltTime time = new SpeltTime();

    public Surveyor(Conventions conventions, Supplier<Place> where) {
      this.conventions = conventions;
      this.where = where;
      this.datePattern = conventions.patternOf(DataTypes.DateType);
      this.timePattern = conventions.patternOf(DataTypes.TimestampType);
    }

    public void note(Cells cells, int place, ColumnSurvey column) {
      if (column.hasText
          || cells.isBlank(place)
          || conventions.isNull(cells, place)
          || cells.kind(place) == Cells.Kind.UNREADABLE) {
        return;
      }
      // Trying first what the column has held so far spares most values a failed attempt.
      if ((column.hasTruths && noteTruth(cells, place, column))
          || (!column.times.isEmpty() && noteTime(cells, place, column))
          || column.numbers.add(cells, place, number, where)
          || noteTime(cells, place, column)
          || noteTruth(cells, place, column)) {
        return;
      }
      String value = cells.value(place).strip();
      if (conventions.findSpecial(value).isPresent()) {
        column.numbers.addSpecial();
      } else {
        // One "n/a" must not turn numbers into text, which sorts in another order.
        column.hasText = !CellReader.standsForNoValue(value);
      }
    }

    private boolean noteTruth(Cells cells, int place, ColumnSurvey column) {
      boolean isTruth =
          CellReader.isTruth(cells.text(), cells.trimmedStart(place), cells.trimmedEnd(place));
      column.hasTruths |= isTruth;
      return isTruth;
    }

    private boolean noteTime(Cells cells, int place, ColumnSurvey column) {
      boolean isDate = datePattern.read(cells, place) != null;
      if (isDate || timePattern.read(cells, place) != null) {
        column.times.addMatched(!isDate);
        return true;
      }
      return column.times.add(cells, place, time, where);
    }
  }

  /** Tells whether no further value can change the type. */
  boolean isText() {
    return hasText
        || (hasTruths ? 1 : 0) + (numbers.isEmpty() ? 0 : 1) + (times.isEmpty() ? 0 : 1) > 1;
  }

  public void merge(ColumnSurvey later) {
    numbers.merge(later.numbers);
    times.merge(later.times);
    hasTruths |= later.hasTruths;
    hasText |= later.hasText;
  }

  Optional<Character> provenMark() {
    return isText() ? Optional.empty() : numbers.provenMark();
  }

  void refuseEitherMark(String name) {
    if (!isText()) {
      numbers.refuseEitherMark(name);
    }
  }

  Optional<Boolean> provenDayFirst() {
    return isText() ? Optional.empty() : times.provenDayFirst();
  }

  /** Returns the column, given what its neighbours and its file suggest where it is unclear. */
  StructField column(
      String name,
      Conventions conventions,
      Optional<Character> likelyMark,
      boolean plainIsPoint,
      Optional<Boolean> likelyDayFirst) {
    // Where the file suggests a point and the neighbours a comma, neither is taken.
    Optional<Character> mark =
        plainIsPoint && !numbers.isSpelt()
            ? Optional.of(likelyMark.orElse('.')).filter(found -> found == '.')
            : likelyMark;
    return column(name, DataTypes.IntegerType, conventions, mark, likelyDayFirst);
  }

  /** Returns the type for a format that programs write: what is spelt unusually stays text. */
  public DataType standardType(Conventions conventions) {
    return numbers.isSpelt() || times.isSpelt()
        ? DataTypes.StringType
        : column("", DataTypes.LongType, conventions, Optional.of('.'), Optional.empty())
            .dataType();
  }

  private StructField column(
      String name,
      DataType smallestWhole,
      Conventions conventions,
      Optional<Character> likelyMark,
      Optional<Boolean> likelyDayFirst) {
    StructField text = DataTypes.createStructField(name, DataTypes.StringType, true);
    if (isText()) {
      return text;
    }
    if (hasTruths) {
      return DataTypes.createStructField(name, DataTypes.BooleanType, true);
    }
    return times.isEmpty()
        ? numbers
            .column(name, smallestWhole, conventions.findDecimalMark(Metadata.empty()), likelyMark)
            .orElse(text)
        : times.column(name, conventions, likelyDayFirst);
  }
}

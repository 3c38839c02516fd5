package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.bytes.IsoTime;
import dev.weir.engine.runtime.bytes.PlainNumber;
import dev.weir.engine.runtime.text.Place;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;

/** All the values of one column, from which its type follows. Mixed kinds give text. */
public final class ColumnSurvey implements Serializable {
  private static final Pattern NAME_OF_VERSIONS =
      Pattern.compile(
          "(?:(?<!\\p{L})|(?<=\\p{Ll})(?=\\p{Lu}))(?i:ver|version|firmware|^release)"
              + "(?i:[ _]?(no|number|id))?$|版本号?$");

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
    private final PlainNumber plain = new PlainNumber();
    private final IsoTime iso = new IsoTime();

    public Surveyor(Conventions conventions, Supplier<Place> where) {
      this.conventions = conventions;
      this.where = where;
      this.datePattern = conventions.patternOf(DataTypes.DateType);
      this.timePattern = conventions.patternOf(DataTypes.TimestampType);
    }

    public void note(Cells cells, int place, ColumnSurvey column) {
      ByteCells bytes = cells.bytes();
      if (bytes == null || place >= bytes.count() || !noteUsual(bytes, place, column)) {
        noteDecoded(cells, place, column);
      }
    }

    /** Notes a usual value of the kind that the column has held so far, and leaves any other. */
    private boolean noteUsual(ByteCells cells, int place, ColumnSurvey column) {
      if (column.hasText || cells.isEmpty(place) || conventions.isNull(cells, place)) {
        return true;
      }
      byte[] bytes = cells.bytes();
      int from = cells.start(place);
      int to = cells.end(place);
      if (column.times.isEmpty()) {
        return column.hasTruths
            ? CellReader.isTruth(bytes, from, to)
            : column.numbers.addUsual(bytes, from, to, plain);
      }
      boolean isIso = datePattern.isAbsent() && timePattern.isAbsent() && iso.read(bytes, from, to);
      if (isIso) {
        column.times.addMatched(iso.hasTime());
      }
      return isIso;
    }

    private void noteDecoded(Cells cells, int place, ColumnSurvey column) {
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

  /** Version 1.10 is not 1.1, and comes after 1.9. Only a column's name tells it from a price. */
  private boolean holdsVersions(String name) {
    return numbers.hasPoints() && NAME_OF_VERSIONS.matcher(name).find();
  }

  Optional<Character> provenMark(String name) {
    return isText() || holdsVersions(name) ? Optional.empty() : numbers.provenMark();
  }

  void refuseEitherMark(String name) {
    if (!isText() && !holdsVersions(name)) {
      numbers.refuseEitherMark(name);
    }
  }

  void refuseLists(String name) {
    if (!isText()) {
      numbers.refuseLists(name);
    }
  }

  boolean groupsByPoints() {
    return !isText() && numbers.groupsByPoints();
  }

  Optional<Boolean> provenDayFirst() {
    return isText() ? Optional.empty() : times.provenDayFirst();
  }

  /**
   * Returns the column, given what its neighbours and its file suggest where it is unclear.
   *
   * @param markIfPlain takes the place of {@code likelyMark} if all values look like 12 or 48.137
   */
  StructField column(
      String name,
      Conventions conventions,
      Optional<Character> likelyMark,
      Optional<Character> markIfPlain,
      Optional<Boolean> likelyDayFirst) {
    Optional<Character> mark =
        numbers.isSpelt()
            ? likelyMark
            : markIfPlain.filter(found -> found == '.' || numbers.hasUnmarked());
    return column(name, DataTypes.IntegerType, conventions, mark, likelyDayFirst);
  }

  /** Returns the type for a format that programs write: what is spelt unusually stays text. */
  public DataType standardType(String name, Conventions conventions) {
    return numbers.isSpelt() || times.isSpelt()
        ? DataTypes.StringType
        : column(name, DataTypes.LongType, conventions, Optional.of('.'), Optional.empty())
            .dataType();
  }

  private StructField column(
      String name,
      DataType smallestWhole,
      Conventions conventions,
      Optional<Character> likelyMark,
      Optional<Boolean> likelyDayFirst) {
    StructField text = DataTypes.createStructField(name, DataTypes.StringType, true);
    if (isText() || holdsVersions(name)) {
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

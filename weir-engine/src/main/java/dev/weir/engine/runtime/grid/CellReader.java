package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.bytes.Utf8;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Function1;

/** Converts the cells of one column to its type. It serves one thread. */
public abstract class CellReader {
  private static final int LONGEST_SHOWN = 80;

  /** What programs and spreadsheets write in the place of a value. */
  private static final Pattern NO_VALUE =
      Pattern.compile(
          "(?i)n/a|na|nan|null|none|\\\\N|-|#(N/A|DIV/0!|VALUE!|REF!|NAME\\?|NUM!|NULL!|SPILL!|CALC!)");

  private final StructField column;
  private final Conventions conventions;

  CellReader(StructField column, Conventions conventions) {
    this.column = column;
    this.conventions = conventions;
  }

  public static CellReader of(StructField column, Conventions conventions) {
    DataType type = column.dataType();
    if (type instanceof StringType) {
      return new Texts(column, conventions);
    }
    if (type instanceof NumericType) {
      return new NumberReader(column, conventions);
    }
    if (type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType) {
      return new TimeReader(column, conventions);
    }
    return type instanceof BooleanType
        ? new Truths(column, conventions)
        : new Others(column, conventions);
  }

  /** Puts a cell's value into a row, or returns false if it does not fit. */
  public final boolean read(Cells cells, int place, InternalRow row, int ordinal) {
    ByteCells bytes = cells.bytes();
    if (bytes != null && place < bytes.count()) {
      if (conventions.isNull(bytes, place)) {
        row.setNullAt(ordinal);
        return true;
      }
      if (convertUsual(bytes.bytes(), bytes.start(place), bytes.end(place), row, ordinal)) {
        return true;
      }
    }
    return readDecoded(cells, place, row, ordinal);
  }

  /** Converts a cell that is not null straight from its bytes, or leaves it to {@link #convert}. */
  boolean convertUsual(byte[] bytes, int from, int to, InternalRow row, int ordinal) {
    return false;
  }

  private boolean readDecoded(Cells cells, int place, InternalRow row, int ordinal) {
    if (conventions.isNull(cells, place)) {
      row.setNullAt(ordinal);
      return true;
    }
    if (cells.kind(place) == Cells.Kind.UNREADABLE) {
      return false;
    }
    if (cells.isBlank(place) && !(this instanceof Texts)) {
      row.setNullAt(ordinal);
      return true;
    }
    return convert(cells, place, row, ordinal);
  }

  /** Converts a cell that is not null. Only text may be blank. */
  abstract boolean convert(Cells cells, int place, InternalRow row, int ordinal);

  /** Names the option with which a value that did not fit would. */
  Optional<String> findRemedy(char[] value) {
    return Optional.empty();
  }

  /** Explains why a cell did not fit. */
  public final Complaint complaint(Cells cells, int place) {
    String value = cells.value(place).strip();
    if (cells.kind(place) == Cells.Kind.UNREADABLE) {
      return new Complaint(
          "column %s holds %s".formatted(column.name(), value), ReadOptions.LENIENT_ADVICE);
    }
    return new Complaint(
        "'%s' in column %s is not of the type %s"
            .formatted(
                StringUtils.abbreviate(value, LONGEST_SHOWN),
                column.name(),
                column.dataType().simpleString()),
        standsForNoValue(value)
            ? "nullValue=\"%s\" reads it as null, and mode=\"PERMISSIVE\" all that does not fit"
                .formatted(value)
            : Optional.of(value)
                .filter(text -> !text.isEmpty())
                .flatMap(text -> findRemedy(text.toCharArray()))
                .orElse(ReadOptions.LENIENT_ADVICE));
  }

  static boolean standsForNoValue(String value) {
    return NO_VALUE.matcher(value).matches();
  }

  static boolean isTruth(char[] text, int from, int to) {
    return spells("true", text, from, to) || spells("false", text, from, to);
  }

  static boolean isTruth(byte[] bytes, int from, int to) {
    String word = to - from == "true".length() ? "true" : "false";
    boolean same = to - from == word.length();
    for (int at = from; same && at < to; at++) {
      same = (bytes[at] | ' ') == word.charAt(at - from);
    }
    return same;
  }

  /** Tells whether a text is a word, which is given in small letters, in any letter case. */
  static boolean spells(String word, char[] text, int from, int to) {
    boolean same = to - from == word.length();
    for (int at = from; same && at < to; at++) {
      same = Character.toLowerCase(text[at]) == word.charAt(at - from);
    }
    return same;
  }

  private static final class Texts extends CellReader {
    private final UTF8String empty;

    Texts(StructField column, Conventions conventions) {
      super(column, conventions);
      this.empty = conventions.emptyText();
    }

    @Override
    boolean convertUsual(byte[] bytes, int from, int to, InternalRow row, int ordinal) {
      row.update(ordinal, from == to ? empty : UTF8String.fromBytes(bytes, from, to - from));
      return true;
    }

    @Override
    boolean convert(Cells cells, int place, InternalRow row, int ordinal) {
      int length = cells.end(place) - cells.start(place);
      row.update(ordinal, length == 0 ? empty : Utf8.of(cells.text(), cells.start(place), length));
      return true;
    }
  }

  private static final class Truths extends CellReader {
    Truths(StructField column, Conventions conventions) {
      super(column, conventions);
    }

    @Override
    boolean convertUsual(byte[] bytes, int from, int to, InternalRow row, int ordinal) {
      row.setBoolean(ordinal, to - from == "true".length());
      return isTruth(bytes, from, to);
    }

    @Override
    boolean convert(Cells cells, int place, InternalRow row, int ordinal) {
      int from = cells.trimmedStart(place);
      int to = cells.trimmedEnd(place);
      boolean isTrue =
          spells("true", cells.text(), from, to) || spells("1", cells.text(), from, to);
      row.setBoolean(ordinal, isTrue);
      return isTrue
          || spells("false", cells.text(), from, to)
          || spells("0", cells.text(), from, to);
    }
  }

  /** The rarer types, such as intervals, as Spark reads them. */
  static final class Others extends CellReader {
    private final Function1<String, Object> spark;

    Others(StructField column, Conventions conventions) {
      super(column, conventions);
      this.spark = conventions.sparksConversion(column.dataType());
    }

    @Override
    boolean convert(Cells cells, int place, InternalRow row, int ordinal) {
      try {
        row.update(ordinal, spark.apply(cells.value(place)));
        return true;
      } catch (Exception misfit) { // Scala throws checked exceptions without declaring them.
        return false;
      }
    }
  }
}

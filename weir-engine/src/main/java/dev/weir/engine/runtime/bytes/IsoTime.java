package dev.weir.engine.runtime.bytes;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Reads a date or a time as programs write it: {@code 2025-01-31}, {@code 2025-01-31 08:30:00} or
 * {@code 2025-01-31T08:30:00.125+01:00}. One object serves many values.
 */
public final class IsoTime {
  private static final long MICROS_A_SECOND = 1_000_000;
  private static final long MICROS_A_DAY = 86_400 * MICROS_A_SECOND;
  private static final int DATE_LENGTH = "2025-01-31".length();
  private static final int TIME_LENGTH = "2025-01-31 08:30:00".length();
  private static final long PLACES_OF_DIGITS = 0x0101000101000101L;
  private static final long PLACES_OF_MARKS = 0x0000010000010000L;
  private static final int MOST_OFFSET_HOURS = 17;
  private static final int NONE = Integer.MIN_VALUE;

  private int year;
  private int month;
  private int day;
  private long microOfDay;
  private int offsetSeconds;

  /**
   * Tells whether a text has one of these spellings.
   *
   * @param bytes padded for {@link ByteWords}
   */
  public boolean read(byte[] bytes, int from, int to) {
    microOfDay = NONE;
    offsetSeconds = NONE;
    return to - from >= DATE_LENGTH
        && readDate(bytes, from)
        && (to - from == DATE_LENGTH
            || (to - from >= TIME_LENGTH && readTime(bytes, from + DATE_LENGTH, to)));
  }

  private boolean readDate(byte[] bytes, int at) {
    int century = twoDigits(bytes, at);
    long pairs = threePairs(bytes, at + 2, '-');
    year = century * 100 + pair(pairs, 0);
    month = pair(pairs, 1);
    day = pair(pairs, 2);
    return (century | pairs) >= 0
        && month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  private boolean readTime(byte[] bytes, int from, int to) {
    long pairs = threePairs(bytes, from + 1, ':');
    int hour = pair(pairs, 0);
    int minute = pair(pairs, 1);
    int second = pair(pairs, 2);
    microOfDay = ((hour * 60L + minute) * 60 + second) * MICROS_A_SECOND;
    int at = from + TIME_LENGTH - DATE_LENGTH;
    if (at + 1 < to && bytes[at] == '.' && isDigit(bytes[at + 1])) {
      at++;
      for (int unit = 100_000; unit > 0 && at < to && isDigit(bytes[at]); unit /= 10) {
        microOfDay += (long) unit * (bytes[at++] - '0');
      }
    }
    return (bytes[from] == ' ' || bytes[from] == 'T')
        && pairs >= 0
        && hour < 24
        && minute < 60
        && second < 60
        && (at == to || readOffset(bytes, at, to));
  }

  private boolean readOffset(byte[] bytes, int at, int to) {
    if (bytes[at] == 'Z') {
      offsetSeconds = 0;
      return at + 1 == to;
    }
    int hours = twoDigits(bytes, at + 1);
    int minutes = twoDigits(bytes, at + 4);
    offsetSeconds = (bytes[at] == '-' ? -60 : 60) * (hours * 60 + minutes);
    return to - at == "+01:00".length()
        && (bytes[at] == '+' || bytes[at] == '-')
        && bytes[at + 3] == ':'
        && (hours | minutes) >= 0
        && hours <= MOST_OFFSET_HOURS
        && minutes < 60;
  }

  /** Reads 25-01-31 or 08:30:00 as one word, and returns -1 for anything else. */
  private static long threePairs(byte[] bytes, int at, char mark) {
    long values = ByteWords.at(bytes, at) ^ ('0' * PLACES_OF_DIGITS + mark * PLACES_OF_MARKS);
    long tooHigh =
        (values + (0x80 - 10) * PLACES_OF_DIGITS + (0x80 - 1) * PLACES_OF_MARKS) | values;
    return (tooHigh & ByteWords.HIGH_BITS) == 0 ? values * 10 + (values >>> Byte.SIZE) : -1;
  }

  private static int pair(long pairs, int index) {
    return (int) (pairs >>> (3 * Byte.SIZE * index)) & 0xFF;
  }

  private static int twoDigits(byte[] bytes, int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }

  public boolean hasTime() {
    return microOfDay != NONE;
  }

  /** Puts the value into a row, or returns false if the type has no room for all of it. */
  public boolean put(DataType type, ZoneOffsets zone, InternalRow row, int ordinal) {
    long epochDay = LocalDate.of(year, month, day).toEpochDay();
    if (type instanceof DateType) {
      row.setInt(ordinal, (int) epochDay);
      return !hasTime();
    }
    long local = epochDay * MICROS_A_DAY + Math.max(0, microOfDay);
    if (type instanceof TimestampType) {
      row.setLong(
          ordinal,
          offsetSeconds == NONE ? zone.instantOf(local) : local - offsetSeconds * MICROS_A_SECOND);
      return true;
    }
    row.setLong(ordinal, local);
    return offsetSeconds == NONE;
  }
}

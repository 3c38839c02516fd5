package dev.weir.engine.runtime.excel;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.apache.poi.ss.usermodel.DateUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's format says that its number is: a date, a time, a code with leading zeros, or just
 * a number. Formats that only round or decorate are ignored, so no digit is lost.
 */
final class NumberStyle {
  /** Whether a format such as 00000 puts zeros before a number. */
  enum Padding {
    AS_SHOWN,
    NONE
  }

  private enum Meaning {
    NUMBER,
    CODE,
    DATE,
    DATE_AND_TIME,
    TIME,
    DURATION
  }

  static final NumberStyle GENERAL = new NumberStyle(Meaning.NUMBER, "", false);

  private static final double MILLIS_A_DAY = 86_400_000;
  private static final double DAYS_UNTIL_YEAR_10000 = 2_958_466;
  private static final int DIGITS_SHOWN = 15;
  private static final int DIGITS_LEFT_BY_NOISE = 12;
  private static final int LONGEST_PLAIN_EXPONENT = 20;

  /** The formats of East Asian dates, which a workbook names only by number. */
  private static final Set<Integer> LOCAL_DATES =
      Set.of(27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58);

  private static final Set<Integer> LOCAL_TIMES = Set.of(32, 33, 34, 35, 55, 56);

  private static final DateTimeFormatter DATE_AND_TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 3, true)
          .toFormatter(Locale.ROOT);

  private final Meaning meaning;
  private final String mask;
  private final boolean from1904;

  private NumberStyle(Meaning meaning, String mask, boolean from1904) {
    this.meaning = meaning;
    this.mask = mask;
    this.from1904 = from1904;
  }

  static NumberStyle of(int id, @Nullable String format, boolean from1904, Padding padding) {
    String first = StringUtils.substringBefore(Objects.requireNonNullElse(format, ""), ";");
    String mask = first.replaceAll("[\\\\\"]", "");
    if (mask.matches("0[-0 ]*0")) {
      return padding == Padding.AS_SHOWN ? new NumberStyle(Meaning.CODE, mask, from1904) : GENERAL;
    }
    boolean localOnly = format == null || format.startsWith("reserved");
    if (localOnly && (LOCAL_DATES.contains(id) || LOCAL_TIMES.contains(id))) {
      return new NumberStyle(LOCAL_DATES.contains(id) ? Meaning.DATE : Meaning.TIME, "", from1904);
    }
    // What is left without literal text, colours and locales are the letters that stand for fields.
    String fields =
        first
            .toLowerCase(Locale.ROOT)
            .replaceAll("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm", "");
    boolean hasTime = StringUtils.containsAny(fields, 'h', 's');
    boolean hasDate =
        StringUtils.containsAny(fields, 'y', 'd') || (fields.contains("m") && !hasTime);
    if (localOnly
        || StringUtils.containsAny(fields, '#', '?')
        || fields.startsWith("0")
        || !(hasDate || hasTime)) {
      return GENERAL;
    }
    return new NumberStyle(
        fields.contains("[")
            ? Meaning.DURATION
            : !hasDate ? Meaning.TIME : hasTime ? Meaning.DATE_AND_TIME : Meaning.DATE,
        "",
        from1904);
  }

  /** Returns the text of a number as a workbook stores it. */
  String text(String stored, boolean isComputed) {
    if (meaning == Meaning.NUMBER || meaning == Meaning.CODE) {
      String plain = isShortAndPlain(stored) ? stored : plain(stored, isComputed);
      return meaning == Meaning.CODE && StringUtils.isNumeric(plain) ? padded(plain) : plain;
    }
    double days = Double.parseDouble(stored);
    if (days < 0 || days >= DAYS_UNTIL_YEAR_10000) {
      return plain(stored, isComputed);
    }
    if (meaning == Meaning.DURATION || (days < 1 && !(from1904 && meaning != Meaning.TIME))) {
      long millis = Math.round(days * MILLIS_A_DAY);
      return DurationFormatUtils.formatDuration(
          millis, millis % 1000 == 0 ? "HH:mm:ss" : "HH:mm:ss.SSS");
    }
    // POI adds half a millisecond, so that cutting rounds.
    LocalDateTime time = DateUtil.getLocalDateTime(days, from1904).truncatedTo(ChronoUnit.MILLIS);
    return meaning == Meaning.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate().toString()
        : DATE_AND_TIME.format(time);
  }

  /** Tells whether a stored number is already what {@link #plain} would make of it. */
  private static boolean isShortAndPlain(String stored) {
    int points = 0;
    for (int at = stored.startsWith("-") ? 1 : 0; at < stored.length(); at++) {
      char character = stored.charAt(at);
      if (character == '.') {
        points++;
      } else if (character < '0' || character > '9') {
        return false;
      }
    }
    // A whole number keeps every digit, although Excel would round it: other programs write ids.
    return points == 0 || (points == 1 && stored.length() <= DIGITS_SHOWN && !stored.endsWith("0"));
  }

  /**
   * Gives 0.07 for the 7.0000000000000007E-2 that Excel stores, and 0.3 for a formula's 0.1+0.2.
   */
  private static String plain(String stored, boolean isComputed) {
    double value = Double.parseDouble(stored);
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
    if (isComputed) {
      BigDecimal shown = shortest.round(new MathContext(DIGITS_SHOWN)).stripTrailingZeros();
      shortest = shown.precision() <= DIGITS_LEFT_BY_NOISE ? shown : shortest;
    }
    return Math.abs(shortest.precision() - shortest.scale()) <= LONGEST_PLAIN_EXPONENT
        ? shortest.toPlainString()
        : shortest.toString();
  }

  private String padded(String digits) {
    StringBuilder shown = new StringBuilder(mask);
    int left = digits.length();
    for (int at = mask.length() - 1; at >= 0 && left > 0; at--) {
      if (mask.charAt(at) == '0') {
        shown.setCharAt(at, digits.charAt(--left));
      }
    }
    return digits.substring(0, left) + shown;
  }
}

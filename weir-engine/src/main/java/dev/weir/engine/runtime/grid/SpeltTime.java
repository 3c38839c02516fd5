package dev.weir.engine.runtime.grid;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Locale;

/**
 * Reads a date as people write it, with or without a time: {@code 2024-01-31T08:30Z}, {@code
 * 31/01/2024}, {@code Jan 31, 2024 8:30 PM} or {@code 2024年1月31日}. One object serves many values.
 */
final class SpeltTime {
  private static final int DIGITS_OF_MICROS = 6;
  private static final int NO_OFFSET = Integer.MIN_VALUE;
  private static final int MOST_OFFSET_HOURS = 17;
  private static final int NONE = -1;

  private char[] text = new char[0];
  private int at;
  private int end;

  private int year;

  /** The month and then the day, or for an open order the two numbers as they are written. */
  private int first;

  private int second;
  private char openOrderMark;
  private boolean shortYear;
  private long microOfDay;
  private int offsetSeconds;

  /** Tells whether a text that is not empty is a date in at least one order of day and month. */
  boolean read(char[] source, int from, int to) {
    text = source;
    at = from;
    end = to;
    openOrderMark = 0;
    shortYear = false;
    microOfDay = NONE;
    offsetSeconds = NO_OFFSET;
    return readDate() && (at == end || readTime()) && (isValid(false) || isValid(true));
  }

  private boolean readDate() {
    if (!isDigit()) {
      first = monthName();
      second = skip(' ') ? number(1, 2) : NONE;
      skip(',');
      return skip(' ') && readYear(false);
    }
    int start = at;
    int lead = number(1, 4);
    if (at == end || at - start == 3) {
      return false;
    }
    char mark = text[at++];
    if (at - start > 4) {
      // 2024.1.2 is how versions are numbered.
      int fewest = mark == '.' ? 2 : 1;
      year = lead;
      first = number(fewest, 2);
      second = skip(mark == '年' ? '月' : mark) ? number(fewest, 2) : NONE;
      return mark == '年' ? skip('日') : mark == '-' || mark == '/' || mark == '.';
    }
    if (!isDigit()) {
      second = lead;
      first = monthName();
      return (mark == ' ' || mark == '-') && skip(mark) && readYear(mark == '-');
    }
    first = lead;
    second = number(1, 2);
    openOrderMark = mark;
    return (mark == '/' || mark == '.' || mark == '-') && skip(mark) && readYear(mark == '/');
  }

  private boolean readYear(boolean mayBeShort) {
    int start = at;
    year = number(2, 4);
    shortYear = at - start == 2;
    return shortYear ? mayBeShort : at - start == 4;
  }

  private int monthName() {
    int start = at;
    while (at < end && Character.isLetter(text[at])) {
      at++;
    }
    String name = new String(text, start, at - start).toUpperCase(Locale.ROOT);
    skip('.');
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)
          && (name.length() == 3 || name.equals("SEPT") || name.equals(month.name()))) {
        return month.getValue();
      }
    }
    return NONE;
  }

  private boolean readTime() {
    skip(',');
    int hour = skip('T') || skip(' ') ? number(1, 2) : NONE;
    int minute = skip(':') ? number(2, 2) : NONE;
    int seconds = skip(':') ? number(2, 2) : 0;
    int micros = skip('.') ? fraction() : 0;
    skip(' ');
    boolean afternoon = skip("PM");
    if (afternoon || skip("AM")) {
      hour = hour >= 1 && hour <= 12 ? hour % 12 + (afternoon ? 12 : 0) : NONE;
    }
    microOfDay = ((hour * 60L + minute) * 60 + seconds) * 1_000_000 + micros;
    return (hour | minute | seconds | micros) >= 0
        && hour < 24
        && minute < 60
        && seconds < 60
        && (at == end || (readOffset() && at == end));
  }

  /** Refuses digits past the microsecond, which a timestamp would lose. */
  private int fraction() {
    int start = at;
    int micros = number(1, DIGITS_OF_MICROS);
    for (int digits = at - start; digits < DIGITS_OF_MICROS; digits++) {
      micros *= 10;
    }
    while (at < end && text[at] == '0') {
      at++;
    }
    return micros;
  }

  private boolean readOffset() {
    if (skip('Z') || skip("UTC")) {
      offsetSeconds = 0;
      return true;
    }
    int sign = skip('-') ? -1 : skip('+') ? 1 : 0;
    int hours = number(2, 2);
    int minutes = skip(':') || at < end ? number(2, 2) : 0;
    offsetSeconds = sign * (hours * 60 + minutes) * 60;
    return sign != 0 && (hours | minutes) >= 0 && hours <= MOST_OFFSET_HOURS && minutes < 60;
  }

  private int number(int fewestDigits, int mostDigits) {
    int start = at;
    int value = 0;
    while (at - start < mostDigits && isDigit()) {
      value = value * 10 + text[at++] - '0';
    }
    return at - start >= fewestDigits ? value : NONE;
  }

  private boolean isDigit() {
    return at < end && text[at] >= '0' && text[at] <= '9';
  }

  private boolean skip(char expected) {
    boolean found = at < end && text[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean skip(String capitals) {
    for (int index = 0; index < capitals.length(); index++) {
      if (at + index >= end || Character.toUpperCase(text[at + index]) != capitals.charAt(index)) {
        return false;
      }
    }
    at += capitals.length();
    return true;
  }

  /** Tells whether the spelling leaves open which of two numbers is the day. */
  boolean hasOpenOrder() {
    return openOrderMark != 0;
  }

  /** Tells whether the two orders give two different dates. */
  boolean readsBothWays() {
    return hasOpenOrder() && first != second && isValid(true) && isValid(false);
  }

  /** Those who write dates with dots put the day first. */
  boolean isDotted() {
    return openOrderMark == '.';
  }

  /** A year of two digits leaves the century open, and even which number is the year. */
  boolean hasShortYear() {
    return shortYear;
  }

  boolean hasTime() {
    return microOfDay != NONE;
  }

  boolean isValid(boolean dayFirst) {
    int month = month(dayFirst);
    int day = day(dayFirst);
    return month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  private int month(boolean dayFirst) {
    return dayFirst && hasOpenOrder() ? second : first;
  }

  private int day(boolean dayFirst) {
    return dayFirst && hasOpenOrder() ? first : second;
  }

  long epochDay(boolean dayFirst) {
    return LocalDate.of(year, month(dayFirst), day(dayFirst)).toEpochDay();
  }

  long microOfDay() {
    return Math.max(0, microOfDay);
  }

  boolean hasOffset() {
    return offsetSeconds != NO_OFFSET;
  }

  int offsetSeconds() {
    return offsetSeconds;
  }
}

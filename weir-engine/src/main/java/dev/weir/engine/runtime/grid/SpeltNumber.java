package dev.weir.engine.runtime.grid;

import java.math.BigDecimal;

/**
 * Reads a number as people write it, such as {@code 1.234,5}, {@code (12)} or {@code 1 200-}, and
 * gives it in the standard spelling. One object serves many values.
 */
final class SpeltNumber {
  private static final int LONGEST = 400;
  private static final int GROUP = 3;
  private static final int DOTS_OF_AN_IP_ADDRESS = 3;
  private static final char WIDE_POINT = '\uFF0E';
  private static final String GROUP_MARKS = ",.' \u2019\u00A0\u202F\u2009";

  private final char[] plain = new char[LONGEST + 1];
  private int length;
  private char[] text = new char[0];
  private int at;
  private int end;
  private char groupMark;
  private int groupMarks;
  private boolean hasFraction;
  private boolean oddSign;

  /** Tells whether a text, which is not empty, is a number with this decimal mark. */
  boolean read(char[] source, int from, int to, char decimalMark) {
    text = source;
    at = from;
    end = to;
    length = 0;
    if (to - from > LONGEST) {
      return false;
    }
    readSign();
    int whole = readWhole(decimalMark);
    hasFraction =
        at < end && (text[at] == decimalMark || (text[at] == WIDE_POINT && decimalMark == '.'));
    int fraction = 0;
    if (hasFraction) {
      at++;
      plain[length++] = '.';
      fraction = readDigits();
    }
    boolean needsBothSides = hasFraction && decimalMark == ',';
    boolean sound =
        needsBothSides ? (whole > 0 && fraction > 0) : (whole >= 0 && whole + fraction > 0);
    return sound && (at == end || (groupMarks == 0 && readExponent()));
  }

  private void readSign() {
    boolean bracketed = text[at] == '(' && text[end - 1] == ')';
    boolean leading = isMinus(text[at]);
    oddSign = bracketed || (!leading && isMinus(text[end - 1]));
    at += bracketed || leading ? 1 : 0;
    end -= oddSign ? 1 : 0;
    if (oddSign || leading) {
      plain[length++] = '-';
    } else if (text[at] == '+') {
      plain[length++] = text[at++];
    }
  }

  private static boolean isMinus(char character) {
    return character == '-' || character == '\u2212';
  }

  /** Returns the digits of the last group, or -1 if the groups are not thousands. */
  private int readWhole(char decimalMark) {
    int first = length;
    int run = readDigits();
    groupMarks = 0;
    while (at < end
        && text[at] != decimalMark
        && (groupMarks == 0 ? GROUP_MARKS.indexOf(text[at]) >= 0 : text[at] == groupMark)) {
      // India groups the higher digits in pairs: 12,34,567.
      boolean sound =
          groupMarks == 0
              ? run > 0 && run <= GROUP && plain[first] != '0'
              : run == GROUP || (run == 2 && groupMark == ',');
      if (!sound) {
        return -1;
      }
      groupMark = text[at++];
      groupMarks++;
      run = readDigits();
    }
    return groupMarks == 0 || run == GROUP ? run : -1;
  }

  private int readDigits() {
    int start = at;
    for (; at < end; at++) {
      char character = text[at];
      if (character >= '0' && character <= '9') {
        plain[length++] = character;
      } else if (character >= '\uFF10' && character <= '\uFF19') {
        plain[length++] = Character.forDigit(Character.digit(character, 10), 10);
      } else {
        break;
      }
    }
    return at - start;
  }

  private boolean readExponent() {
    if (Character.toLowerCase(text[at]) != 'e') {
      return false;
    }
    plain[length++] = text[at++];
    if (at < end && (text[at] == '-' || text[at] == '+')) {
      plain[length++] = text[at++];
    }
    int digits = readDigits();
    return digits > 0 && digits <= GROUP && at == end;
  }

  /** Returns an array that starts with the standard spelling, until the next value is read. */
  char[] plain() {
    return plain;
  }

  int length() {
    return length;
  }

  BigDecimal exact() {
    return new BigDecimal(plain, 0, length);
  }

  /** Tells whether what was read as a thousands mark could as well be the decimal mark. */
  boolean hasLoneMark() {
    return groupMarks == 1 && !hasFraction && (groupMark == ',' || groupMark == '.');
  }

  /** Tells whether it is as likely a code: {@code 555 123 456}, {@code (1)} or an IP address. */
  boolean mayBeCode() {
    return !hasFraction
        && (oddSign
            || (groupMarks > 0 && groupMark == ' ')
            || (groupMarks == DOTS_OF_AN_IP_ADDRESS && groupMark == '.'));
  }
}

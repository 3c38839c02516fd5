package dev.weir.engine.runtime.json;

import static dev.weir.engine.runtime.bytes.ByteWords.firstFour;

import dev.weir.engine.runtime.bytes.ByteWords;
import dev.weir.engine.runtime.bytes.Utf8;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The syntax of standard JSON within one line, read straight from bytes that are padded for {@link
 * ByteWords}. This fast path refuses nothing and explains nothing: it declines whatever is unusual,
 * and Jackson then reads the whole record. Each method returns where what it read ends.
 */
final class JsonBytes {
  static final int DECLINED = -1;

  /** Well within Jackson's limits. */
  static final int DEEPEST = 100;

  static final int LONGEST_TOKEN = 500;

  private static final long QUOTES = ByteWords.of('"');
  private static final long BACKSLASHES = ByteWords.of('\\');
  private static final int NULL = firstFour("null");
  private static final int TRUE = firstFour("true");
  private static final int ALSE = firstFour("alse");
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final int UNIT_LENGTH = "\\u0000".length();

  /** Takes the values at one place in the records. */
  abstract static class Taker {
    /** Lets {@link JsonKeys} notice a repeated key. */
    long latestObject;

    abstract int take(byte[] bytes, int at);
  }

  private JsonBytes() {}

  static int blanks(byte[] bytes, int from) {
    int at = from;
    while (bytes[at] <= ' ' && (bytes[at] == ' ' || bytes[at] == '\t')) {
      at++;
    }
    return at;
  }

  /** Stops at a text's closing quote, or before that at an escape or a fault. */
  static int plainText(byte[] bytes, int from) {
    return ByteWords.find(bytes, from, QUOTES, BACKSLASHES);
  }

  /** Goes from inside a text to past its closing quote. */
  static int restOfText(byte[] bytes, int from) {
    int at = plainText(bytes, from);
    while (bytes[at] == '\\') {
      int character = escapedAt(bytes, at);
      if (character < 0) {
        return DECLINED;
      }
      at = plainText(bytes, at + escapeLength(bytes, at, character));
    }
    return bytes[at] == '"' ? at + 1 : DECLINED;
  }

  private static int escapedAt(byte[] bytes, int at) {
    if (bytes[at + 1] != 'u') {
      int simple = ESCAPES.indexOf(bytes[at + 1]);
      return simple < 0 ? DECLINED : ESCAPED.charAt(simple);
    }
    int unit = unitAt(bytes, at);
    if (unit < 0 || !Character.isSurrogate((char) unit)) {
      return unit;
    }
    int low = unitAt(bytes, at + UNIT_LENGTH);
    return Character.isSurrogatePair((char) unit, (char) low)
        ? Character.toCodePoint((char) unit, (char) low)
        : DECLINED;
  }

  private static int unitAt(byte[] bytes, int at) {
    int unit = 0;
    for (int digit = at + 2; digit < at + UNIT_LENGTH; digit++) {
      unit = (unit << 4) | Character.digit(bytes[digit] & 0xFF, 16);
    }
    return bytes[at] == '\\' && bytes[at + 1] == 'u' && unit >= 0 ? unit : DECLINED;
  }

  private static int escapeLength(byte[] bytes, int at, int character) {
    return bytes[at + 1] == 'u' ? UNIT_LENGTH * Character.charCount(character) : 2;
  }

  /** Decodes what lies between the quotes of a text that is known to be sound. */
  static UTF8String unescaped(byte[] bytes, int from, int to) {
    byte[] text = new byte[to - from];
    int length = 0;
    for (int at = from; at < to; ) {
      if (bytes[at] == '\\') {
        int character = escapedAt(bytes, at);
        length = Utf8.put(character, text, length);
        at += escapeLength(bytes, at, character);
      } else {
        int run = plainText(bytes, at) - at;
        System.arraycopy(bytes, at, text, length, run);
        length += run;
        at += run;
      }
    }
    return UTF8String.fromBytes(text, 0, length);
  }

  /** Reads true, false or null. */
  static int literal(byte[] bytes, int at) {
    long word = ByteWords.at(bytes, at);
    if ((int) word == NULL || (int) word == TRUE) {
      return at + "null".length();
    }
    return bytes[at] == 'f' && (int) (word >>> Byte.SIZE) == ALSE
        ? at + "false".length()
        : DECLINED;
  }

  static int number(byte[] bytes, int from) {
    int first = bytes[from] == '-' ? from + 1 : from;
    int at = digits(bytes, first);
    if (at < 0 || (bytes[first] == '0' && at > first + 1)) {
      return DECLINED;
    }
    at = bytes[at] == '.' ? digits(bytes, at + 1) : at;
    if (at >= 0 && isExponent(bytes[at])) {
      at = digits(bytes, bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1);
    }
    return at - from > LONGEST_TOKEN ? DECLINED : at;
  }

  static boolean isExponent(byte character) {
    return (character | ' ') == 'e';
  }

  private static int digits(byte[] bytes, int from) {
    int at = ByteWords.endOfDigits(bytes, from);
    return at == from ? DECLINED : at;
  }

  /** Goes from a key's opening quote to past its colon. */
  static int key(byte[] bytes, int from) {
    int end = bytes[from] == '"' ? restOfText(bytes, from + 1) : DECLINED;
    if (end < 0 || end - from > LONGEST_TOKEN) {
      return DECLINED;
    }
    end = blanks(bytes, end);
    return bytes[end] == ':' ? end + 1 : DECLINED;
  }

  /** Gives each element of an array to a taker. */
  static int array(byte[] bytes, int from, Taker elements) {
    int at = blanks(bytes, from + 1);
    if (bytes[at] == ']') {
      return at + 1;
    }
    while ((at = elements.take(bytes, at)) >= 0) {
      at = blanks(bytes, at);
      if (bytes[at] != ',') {
        return bytes[at] == ']' ? at + 1 : DECLINED;
      }
      at = blanks(bytes, at + 1);
    }
    return DECLINED;
  }

  /** Passes over any value, and checks its syntax. */
  static int value(byte[] bytes, int at) {
    return isContainer(bytes[at]) ? container(bytes, at, 0) : scalar(bytes, at);
  }

  static boolean isContainer(byte first) {
    return (first | ' ') == '{';
  }

  private static int scalar(byte[] bytes, int at) {
    if (bytes[at] == '"') {
      return restOfText(bytes, at + 1);
    }
    return bytes[at] <= '9' ? number(bytes, at) : literal(bytes, at);
  }

  private static int container(byte[] bytes, int from, int depth) {
    boolean isObject = bytes[from] == '{';
    char closing = isObject ? '}' : ']';
    int at = blanks(bytes, from + 1);
    if (bytes[at] == closing) {
      return at + 1;
    }
    while (depth < DEEPEST && (!isObject || (at = key(bytes, at)) >= 0)) {
      at = blanks(bytes, at);
      at = isContainer(bytes[at]) ? container(bytes, at, depth + 1) : scalar(bytes, at);
      if (at < 0) {
        break;
      }
      at = blanks(bytes, at);
      if (bytes[at] != ',') {
        return bytes[at] == closing ? at + 1 : DECLINED;
      }
      at = blanks(bytes, at + 1);
    }
    return DECLINED;
  }

  /** Goes from a record's end to the start of the next line, if at most a comma lies between. */
  static int restOfLine(byte[] bytes, int from) {
    int at = blanks(bytes, from);
    return lineEnd(bytes, bytes[at] == ',' ? blanks(bytes, at + 1) : at);
  }

  static boolean isSoundLine(byte[] bytes, int at) {
    int end = value(bytes, at);
    return end >= 0 && restOfLine(bytes, end) >= 0;
  }

  static int lineEnd(byte[] bytes, int at) {
    if (bytes[at] == '\r') {
      return bytes[at + 1] == '\n' ? at + 2 : at + 1;
    }
    return bytes[at] == '\n' ? at + 1 : DECLINED;
  }
}

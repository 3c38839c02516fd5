package dev.weir.engine.runtime.lift;
import java.util.Locale;

import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * {@link String}'s methods on undecoded text. Those that take or give a position hold for ASCII
 * alone. No method throws, since the optimizer may move one ahead of its guard.
 */
public final class JvmText {
  /** What {@link #wholeNumber} gives for anything but a short run of digits. */
  private static final long NO_NUMBER = Long.MIN_VALUE;

  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final int MOST_DIGITS = 18;

  private JvmText() {}

  public static boolean isAscii(UTF8String text) {
    Object base = text.getBaseObject();
    long start = text.getBaseOffset();
    int length = text.numBytes();
    if (length < Long.BYTES) {
      int seen = 0;
      for (int index = 0; index < length; index++) {
        seen |= Platform.getByte(base, start + index);
      }
      return seen >= 0;
    }
    for (int index = 0; index < length - Long.BYTES; index += Long.BYTES) {
      if ((Platform.getLong(base, start + index) & HIGH_BITS) != 0) {
        return false;
      }
    }
    return (Platform.getLong(base, start + length - Long.BYTES) & HIGH_BITS) == 0;
  }

  public static boolean isAsciiCharacter(int code) {
    return code >= 0 && code <= Byte.MAX_VALUE;
  }

  /** Tells whether decoding it and encoding it again gives the same bytes. */
  public static boolean isValid(UTF8String text) {
    return isAscii(text) || text.isValid();
  }

  /** Tells whether this JVM's locale changes the text's case as ASCII does. */
  public static boolean hasPlainCase(UTF8String text) {
    String language = Locale.getDefault().getLanguage();
    return !language.equals("tr") && !language.equals("az") && isAscii(text);
  }

  /** Counts UTF-16 units, in any text. */
  public static int length(UTF8String text) {
    return isAscii(text) ? text.numBytes() : text.toString().length();
  }

  /** Holds for any text. */
  public static int hash(UTF8String text) {
    int hash = 0;
    for (int index = 0; index < text.numBytes(); index++) {
      byte next = byteAt(text, index);
      if (next < 0) {
        return text.toString().hashCode();
      }
      hash = 31 * hash + next;
    }
    return hash;
  }

  /** Holds for any text. */
  public static int compare(UTF8String left, UTF8String right) {
    return isAscii(left) && isAscii(right)
        ? compareBytes(left, right)
        : left.toString().compareTo(right.toString());
  }

  private static int compareBytes(UTF8String left, UTF8String right) {
    for (int index = 0; index < Math.min(left.numBytes(), right.numBytes()); index++) {
      int difference = byteAt(left, index) - byteAt(right, index);
      if (difference != 0) {
        return difference;
      }
    }
    return left.numBytes() - right.numBytes();
  }

  /** Holds for any text: no byte of a longer character is a space or a control character. */
  public static UTF8String trim(UTF8String text) {
    int from = 0;
    int to = text.numBytes();
    while (from < to && Byte.toUnsignedInt(byteAt(text, from)) <= ' ') {
      from++;
    }
    while (from < to && Byte.toUnsignedInt(byteAt(text, to - 1)) <= ' ') {
      to--;
    }
    return substring(text, from, to);
  }

  public static int charAt(UTF8String text, int index) {
    return index >= 0 && index < text.numBytes() ? byteAt(text, index) : 0;
  }

  public static UTF8String substring(UTF8String text, int from, int to) {
    return from < 0 || from >= to || to > text.numBytes()
        ? UTF8String.EMPTY_UTF8
        : UTF8String.fromAddress(text.getBaseObject(), text.getBaseOffset() + from, to - from);
  }

  public static int indexOf(UTF8String text, UTF8String part, int from) {
    int index = Math.min(Math.max(from, 0), text.numBytes());
    if (part.numBytes() == 0) {
      return index;
    }
    int last = text.numBytes() - part.numBytes();
    byte first = byteAt(part, 0);
    while (index <= last) {
      if (index <= last - Long.BYTES && !wordHolds(text, index, first)) {
        index += Long.BYTES;
        continue;
      }
      for (int end = Math.min(index + Long.BYTES - 1, last); index <= end; index++) {
        if (byteAt(text, index) == first && matchesAt(text, part, index)) {
          return index;
        }
      }
    }
    return -1;
  }

  private static boolean wordHolds(UTF8String text, int index, byte wanted) {
    long differences =
        Platform.getLong(text.getBaseObject(), text.getBaseOffset() + index)
            ^ (LOW_BITS * Byte.toUnsignedInt(wanted));
    return ((differences - LOW_BITS) & ~differences & HIGH_BITS) != 0;
  }

  public static int lastIndexOf(UTF8String text, UTF8String part) {
    int index = text.numBytes() - part.numBytes();
    while (index >= 0 && !matchesAt(text, part, index)) {
      index--;
    }
    return Math.max(index, -1);
  }

  private static boolean matchesAt(UTF8String text, UTF8String part, int index) {
    return ByteArrayMethods.arrayEquals(
        text.getBaseObject(),
        text.getBaseOffset() + index,
        part.getBaseObject(),
        part.getBaseOffset(),
        part.numBytes());
  }

  /** Reads a sign and decimal digits. */
  public static long wholeNumber(UTF8String text) {
    int length = text.numBytes();
    int sign = charAt(text, 0);
    int first = sign == '-' || sign == '+' ? 1 : 0;
    if (length == first || length - first > MOST_DIGITS) {
      return NO_NUMBER;
    }
    long number = 0;
    for (int index = first; index < length; index++) {
      int digit = byteAt(text, index) - '0';
      if (digit < 0 || digit > 9) {
        return NO_NUMBER;
      }
      number = 10 * number + digit;
    }
    return sign == '-' ? -number : number;
  }

  public static boolean isWithin(long number, long greatest) {
    return number != NO_NUMBER && Math.abs(number) <= greatest;
  }

  private static byte byteAt(UTF8String text, int index) {
    return Platform.getByte(text.getBaseObject(), text.getBaseOffset() + index);
  }
}

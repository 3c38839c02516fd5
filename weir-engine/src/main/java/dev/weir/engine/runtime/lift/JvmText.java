package dev.weir.engine.runtime.lift;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * {@link String}'s methods on undecoded text. Those that take or give a position hold for ASCII
 * alone. No method throws, since the optimizer may move one ahead of its guard.
 *
 * <p>Spark has some of these, but on long text they are slower than decoding it. These read arrays,
 * which the JIT optimizes far better than memory that may lie off the heap.
 */
public final class JvmText {
  /** What {@link #wholeNumber} gives for anything but a short run of digits. */
  private static final long NO_NUMBER = Long.MIN_VALUE;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final int MOST_DIGITS = 18;

  private JvmText() {}

  private static byte[] array(UTF8String text) {
    return text.getBaseObject() instanceof byte[] bytes ? bytes : text.getBytes();
  }

  private static int start(UTF8String text) {
    return text.getBaseObject() instanceof byte[]
        ? (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET)
        : 0;
  }

  private static long word(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  public static boolean isAscii(UTF8String text) {
    byte[] bytes = array(text);
    int index = start(text);
    int end = index + text.numBytes();
    if (text.numBytes() < Long.BYTES) {
      if (index + Long.BYTES <= bytes.length) {
        return (word(bytes, index) & HIGH_BITS & ~(-1L << (Byte.SIZE * text.numBytes()))) == 0;
      }
      while (index < end && bytes[index] >= 0) {
        index++;
      }
      return index == end;
    }
    for (; index < end - Long.BYTES; index += Long.BYTES) {
      if ((word(bytes, index) & HIGH_BITS) != 0) {
        return false;
      }
    }
    return (word(bytes, end - Long.BYTES) & HIGH_BITS) == 0;
  }

  public static boolean isAsciiCharacter(int code) {
    return code >= 0 && code <= Byte.MAX_VALUE;
  }

  /** Tells whether decoding it and encoding it again gives the same bytes. */
  public static boolean isValid(UTF8String text) {
    return isAscii(text) || text.isValid();
  }

  /**
   * Tells whether this JVM's locale changes case as ASCII does. The argument keeps the optimizer
   * from asking that of the driver.
   */
  public static boolean hasPlainCase(UTF8String text) {
    String language = Locale.getDefault().getLanguage();
    return !language.equals("tr") && !language.equals("az");
  }

  /** Counts UTF-16 units, in any text. */
  public static int length(UTF8String text) {
    return isAscii(text) ? text.numBytes() : text.toString().length();
  }

  /** Holds for any text. */
  public static int hash(UTF8String text) {
    if (!isAscii(text)) {
      return text.toString().hashCode();
    }
    byte[] bytes = array(text);
    int hash = 0;
    for (int index = start(text), end = index + text.numBytes(); index < end; index++) {
      hash = 31 * hash + bytes[index];
    }
    return hash;
  }

  /** Holds for any text. */
  public static int compare(UTF8String left, UTF8String right) {
    if (!isAscii(left) || !isAscii(right)) {
      return left.toString().compareTo(right.toString());
    }
    return Arrays.compare(
        array(left),
        start(left),
        start(left) + left.numBytes(),
        array(right),
        start(right),
        start(right) + right.numBytes());
  }

  /** Holds for any text: no byte of a longer character is a space or a control character. */
  public static UTF8String trim(UTF8String text) {
    byte[] bytes = array(text);
    int start = start(text);
    int from = 0;
    int to = text.numBytes();
    while (from < to && Byte.toUnsignedInt(bytes[start + from]) <= ' ') {
      from++;
    }
    while (from < to && Byte.toUnsignedInt(bytes[start + to - 1]) <= ' ') {
      to--;
    }
    return to - from == text.numBytes() ? text : substring(text, from, to);
  }

  public static int charAt(UTF8String text, int index) {
    return index >= 0 && index < text.numBytes() ? array(text)[start(text) + index] : 0;
  }

  public static UTF8String substring(UTF8String text, int from, int to) {
    return from < 0 || from >= to || to > text.numBytes()
        ? UTF8String.EMPTY_UTF8
        : UTF8String.fromAddress(text.getBaseObject(), text.getBaseOffset() + from, to - from);
  }

  public static UTF8String toUpperCase(UTF8String text) {
    return withCaseFlipped(text, 'a', 'z');
  }

  public static UTF8String toLowerCase(UTF8String text) {
    return withCaseFlipped(text, 'A', 'Z');
  }

  /** Adding to each byte of a word carries into its high bit just if it is past some letter. */
  private static UTF8String withCaseFlipped(UTF8String text, char first, char last) {
    int length = text.numBytes();
    byte[] changed = new byte[length + Long.BYTES - 1];
    System.arraycopy(array(text), start(text), changed, 0, length);
    for (int index = 0; index < length; index += Long.BYTES) {
      long word = word(changed, index);
      long letters =
          (word + LOW_BITS * (0x80 - first)) & ~(word + LOW_BITS * (0x7F - last)) & HIGH_BITS;
      WORDS.set(changed, index, word ^ (letters >>> 2));
    }
    return UTF8String.fromBytes(changed, 0, length);
  }

  /** Holds for any valid text, if the target is not empty. */
  public static UTF8String replace(UTF8String text, UTF8String target, UTF8String replacement) {
    int found = indexOf(text, target, 0);
    if (found < 0 || target.numBytes() == 0) {
      return text;
    }
    byte[] made = new byte[text.numBytes() + replacement.numBytes()];
    int length = 0;
    int from = 0;
    for (; found >= 0; found = indexOf(text, target, from)) {
      int most = Math.addExact(length, text.numBytes() - from + replacement.numBytes());
      made = most > made.length ? Arrays.copyOf(made, Math.max(most, 2 * made.length)) : made;
      System.arraycopy(array(text), start(text) + from, made, length, found - from);
      length += found - from;
      System.arraycopy(
          array(replacement), start(replacement), made, length, replacement.numBytes());
      length += replacement.numBytes();
      from = found + target.numBytes();
    }
    System.arraycopy(array(text), start(text) + from, made, length, text.numBytes() - from);
    return UTF8String.fromBytes(made, 0, length + text.numBytes() - from);
  }

  /** Tries eight places at a time, by the part's first and last bytes. */
  public static int indexOf(UTF8String text, UTF8String part, int from) {
    int first = Math.clamp(from, 0, text.numBytes());
    int span = part.numBytes() - 1;
    if (span < 0) {
      return first;
    }
    byte[] bytes = array(text);
    int start = start(text);
    int end = start + text.numBytes() - span;
    long heads = LOW_BITS * Byte.toUnsignedInt(array(part)[start(part)]);
    long tails = LOW_BITS * Byte.toUnsignedInt(array(part)[start(part) + span]);
    int index = start + first;
    for (int limit = Math.min(end, bytes.length - span - Long.BYTES + 1);
        index < limit;
        index += Long.BYTES) {
      long differences = (word(bytes, index) ^ heads) | (word(bytes, index + span) ^ tails);
      for (long zeros = (differences - LOW_BITS) & ~differences & HIGH_BITS;
          zeros != 0;
          zeros &= zeros - 1) {
        int place = index + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
        if (place < end && matchesAt(bytes, place, part)) {
          return place - start;
        }
      }
    }
    for (; index < end; index++) {
      if (matchesAt(bytes, index, part)) {
        return index - start;
      }
    }
    return -1;
  }

  public static int lastIndexOf(UTF8String text, UTF8String part) {
    byte[] bytes = array(text);
    int start = start(text);
    int index = text.numBytes() - part.numBytes();
    while (index >= 0 && !matchesAt(bytes, start + index, part)) {
      index--;
    }
    return Math.max(index, -1);
  }

  private static boolean matchesAt(byte[] bytes, int index, UTF8String part) {
    byte[] wanted = array(part);
    int start = start(part);
    int matched = 0;
    while (matched < part.numBytes() && bytes[index + matched] == wanted[start + matched]) {
      matched++;
    }
    return matched == part.numBytes();
  }

  /** Reads a sign and decimal digits. */
  public static long wholeNumber(UTF8String text, int from, int to) {
    if (from < 0 || from >= to || to > text.numBytes()) {
      return NO_NUMBER;
    }
    byte[] bytes = array(text);
    int start = start(text);
    byte sign = bytes[start + from];
    int first = sign == '-' || sign == '+' ? from + 1 : from;
    if (first == to || to - first > MOST_DIGITS) {
      return NO_NUMBER;
    }
    long number = 0;
    for (int index = first; index < to; index++) {
      int digit = bytes[start + index] - '0';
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
}

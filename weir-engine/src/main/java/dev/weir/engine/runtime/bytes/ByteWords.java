package dev.weir.engine.runtime.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches UTF-8 text eight bytes at a time. No search checks for the text's end: it must be
 * followed by a line's end, at which every search stops, and by {@link #PADDING} in all.
 */
public final class ByteWords {
  public static final int PADDING = 32;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x80 * ONES;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private ByteWords() {}

  /** Returns an array that starts with a text, ended and padded: the spare one if it has room. */
  public static byte[] padded(byte[] text, int offset, int length, byte[] spare) {
    byte[] bytes = spare.length >= length + PADDING ? spare : new byte[length + PADDING];
    System.arraycopy(text, offset, bytes, 0, length);
    bytes[length] = '\n';
    return bytes;
  }

  /** Returns eight bytes, with the first in the lowest place. */
  public static long at(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  /** Returns a word that is full of one ASCII character. */
  public static long of(char character) {
    return character * ONES;
  }

  /** Finds either of two characters, a control character, or a byte that is not sound UTF-8. */
  public static int find(byte[] bytes, int from, long one, long other) {
    int at = from;
    while (true) {
      long word = at(bytes, at);
      // A borrow can mark a byte wrongly, but only after one that is marked rightly.
      long marks =
          (((word ^ one) - ONES) | ((word ^ other) - ONES) | (word - ' ' * ONES) | word)
              & HIGH_BITS;
      if (marks == 0) {
        at += Long.BYTES;
        continue;
      }
      at += firstMarked(marks);
      if (bytes[at] >= 0) {
        return at;
      }
      int end = endOfWideCharacters(bytes, at);
      if (end == at) {
        return at;
      }
      at = end;
    }
  }

  /** Counts the digits at the start of a word. */
  public static int leadingDigits(long word) {
    long values = word ^ '0' * ONES;
    return firstMarked(((values + (0x80 - 10) * ONES) | values) & HIGH_BITS);
  }

  private static int firstMarked(long marks) {
    return Long.numberOfTrailingZeros(marks) / Byte.SIZE;
  }

  /** Stops at ASCII, and at overlong forms, surrogates and what lies beyond Unicode. */
  private static int endOfWideCharacters(byte[] bytes, int from) {
    int at = from;
    while (true) {
      int four = Integer.reverseBytes((int) at(bytes, at));
      if ((four & 0xF0C0C000) == 0xE0808000
          && four >>> 16 >= 0xE0A0
          && (four & 0xFFE00000) != 0xEDA00000) {
        at += 3;
      } else if ((four & 0xE0C00000) == 0xC0800000 && four >>> 24 >= 0xC2) {
        at += 2;
      } else if ((four & 0xF8C0C0C0) == 0xF0808080
          && four >>> 16 >= 0xF090
          && four >>> 16 < 0xF490) {
        at += 4;
      } else {
        return at;
      }
    }
  }
}

package dev.weir.engine.runtime.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Searches UTF-8 text eight bytes at a time. No search checks for the text's end: it must be
 * followed by a line's end, at which every search stops, and by {@link #PADDING} in all.
 */
public final class ByteWords {
  public static final int PADDING = 64;

  private static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final long GATHERS_HIGH_BITS = 0x0002040810204081L;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private ByteWords() {}

  /** Returns an array that starts with a text, ended and padded: the spare one if it has room. */
  public static byte[] padded(byte[] text, byte[] spare) {
    byte[] bytes = spare.length >= text.length + PADDING ? spare : new byte[text.length + PADDING];
    System.arraycopy(text, 0, bytes, 0, text.length);
    bytes[text.length] = '\n';
    return bytes;
  }

  /** Returns eight bytes, with the first in the lowest place. */
  public static long at(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  /** Returns the first four bytes of a text, as the low half of {@link #at} holds them. */
  public static int firstFour(String text) {
    return (int) at(Arrays.copyOf(text.getBytes(UTF_8), Long.BYTES), 0);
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
      long marks = (marksIn(word, one, other) | word) & HIGH_BITS;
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

  /** A borrow can mark a byte wrongly, but only after one that is marked rightly. */
  private static long marksIn(long word, long one, long other) {
    return ((word ^ one) - ONES) | ((word ^ other) - ONES) | (word - ' ' * ONES);
  }

  /**
   * Returns a bit for each of 64 bytes, which is set for either of two characters, for a control
   * character, and now and then for another after one of those.
   */
  public static long findAll(byte[] bytes, int from, long one, long other) {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += Long.BYTES) {
      long word = at(bytes, from + shift);
      long marks = marksIn(word, one, other) & ~word & HIGH_BITS;
      bits |= ((marks * GATHERS_HIGH_BITS) >>> (Long.SIZE - Byte.SIZE)) << shift;
    }
    return bits;
  }

  /** Returns how many bytes from the start are sound UTF-8. */
  public static int soundLength(byte[] bytes, int length) {
    int at = 0;
    while (at < length) {
      long wide = at(bytes, at) & HIGH_BITS;
      if (wide == 0) {
        at += Long.BYTES;
      } else {
        int start = at + firstMarked(wide);
        at = endOfWideCharacters(bytes, start);
        if (at == start) {
          break;
        }
      }
    }
    return Math.min(at, length);
  }

  public static int endOfDigits(byte[] bytes, int from) {
    int count = leadingDigits(at(bytes, from));
    return count < Long.BYTES ? from + count : endOfManyDigits(bytes, from + Long.BYTES);
  }

  /** Kept apart, since a loop makes the compiled code of the usual case slower. */
  private static int endOfManyDigits(byte[] bytes, int from) {
    int at = from;
    int count;
    do {
      count = leadingDigits(at(bytes, at));
      at += count;
    } while (count == Long.BYTES);
    return at;
  }

  private static int leadingDigits(long word) {
    long values = word ^ of('0');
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

package dev.weir.engine.runtime.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.spark.unsafe.types.UTF8String;

/** Converts between a parser's characters and UTF-8. */
public final class Utf8 {
  private Utf8() {}

  /** Decodes sound UTF-8 to the start of an array, and returns the number of characters. */
  public static int decode(byte[] bytes, int offset, int length, char[] into) {
    int bits = 0;
    for (int index = 0; index < length; index++) {
      bits |= bytes[offset + index];
      into[index] = (char) bytes[offset + index];
    }
    if (bits >= 0) {
      return length;
    }
    String text = new String(bytes, offset, length, UTF_8);
    text.getChars(0, text.length(), into, 0);
    return text.length();
  }

  /** Writes a character's bytes, and returns where they end. */
  public static int put(int character, byte[] bytes, int at) {
    if (character < 0x80) {
      bytes[at] = (byte) character;
      return at + 1;
    }
    int following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    bytes[at] = (byte) ((0xFF80 >> following) | (character >> (6 * following)));
    for (int index = 1; index <= following; index++) {
      bytes[at + index] = (byte) (0x80 | ((character >> (6 * (following - index))) & 0x3F));
    }
    return at + 1 + following;
  }

  /** Copies ASCII straight over, without a Java string in between. */
  public static UTF8String of(char[] characters, int offset, int length) {
    byte[] bytes = new byte[length];
    int bits = 0;
    for (int index = 0; index < length; index++) {
      bits |= characters[offset + index];
      bytes[index] = (byte) characters[offset + index];
    }
    return bits < 0x80
        ? UTF8String.fromBytes(bytes)
        : UTF8String.fromString(new String(characters, offset, length));
  }
}

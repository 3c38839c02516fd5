package dev.weir.engine.runtime.text;

import org.apache.spark.unsafe.types.UTF8String;

/** Makes Spark's strings from a parser's buffer. */
public final class Utf8 {
  private Utf8() {}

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

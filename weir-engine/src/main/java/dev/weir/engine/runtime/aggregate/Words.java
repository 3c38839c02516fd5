package dev.weir.engine.runtime.aggregate;

/**
 * Reads and writes numbers in the words of a {@link StateRow}, for {@link StateShape}'s method
 * handles.
 */
final class Words {
  private Words() {}

  static long readLong(long[] words, int first, int cell) {
    return words[first + cell];
  }

  static double readDouble(long[] words, int first, int cell) {
    return Double.longBitsToDouble(words[first + cell]);
  }

  static float readFloat(long[] words, int first, int cell) {
    return Float.intBitsToFloat((int) words[first + cell]);
  }

  static void writeLong(long[] words, int first, int cell, long value) {
    words[first + cell] = value;
  }

  static void writeDouble(long[] words, int first, int cell, double value) {
    words[first + cell] = Double.doubleToRawLongBits(value);
  }

  static void writeFloat(long[] words, int first, int cell, float value) {
    words[first + cell] = Float.floatToRawIntBits(value);
  }
}

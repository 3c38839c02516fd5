package dev.weir.engine.runtime.text;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** All that a reader makes of some bytes: its types, its rows, or its refusal. */
public final class Outcome {
  public static final String REFUSED = "refused: ";

  private Outcome() {}

  private static TextInput input(byte[] bytes, long start, long end) {
    return new TextInput("in", () -> new ByteArrayInputStream(bytes), start, end, null);
  }

  /** Returns the inferred columns, followed by their rows. */
  public static List<Object> ofInference(TextReader reader, byte[] bytes) {
    try {
      StructType schema = reader.inferSchema(TextReader.only(input(bytes, 0, Long.MAX_VALUE)));
      return List.of(schema.json(), ofReading(reader, bytes, schema, schema, bytes.length));
    } catch (BadDataException bad) {
      return List.of(describe(bad));
    }
  }

  /** Reads in ranges of a given length. */
  public static List<Object> ofReading(
      TextReader reader, byte[] bytes, StructType schema, StructType required, int step) {
    List<Object> rows = new ArrayList<>();
    try {
      for (int start = 0; start < bytes.length; start += step) {
        long end = start + step < bytes.length ? start + step : Long.MAX_VALUE;
        reader
            .read(input(bytes, start, end), schema, required)
            .forEachRemaining(row -> rows.add(shown(row, required)));
      }
      return List.copyOf(rows);
    } catch (BadDataException bad) {
      return List.of(describe(bad));
    }
  }

  /** Unlike a row's own equality, this tells the two zeros apart. */
  public static String shown(InternalRow row, StructType columns) {
    return row.toSeq(columns).mkString("|");
  }

  private static String describe(BadDataException bad) {
    return REFUSED + bad.getMessage() + "; " + bad.advice();
  }

  public static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Changes, drops or adds one byte. */
  public static byte[] damaged(byte[] bytes, String marks, Random random) {
    int at = random.nextInt(bytes.length);
    byte[] piece =
        switch (random.nextInt(6)) {
          case 0 -> new byte[0];
          case 1 -> new byte[] {(byte) random.nextInt(256)};
          default -> new byte[] {(byte) marks.charAt(random.nextInt(marks.length()))};
        };
    return Bytes.concat(
        Arrays.copyOf(bytes, at),
        piece,
        Arrays.copyOfRange(bytes, at + random.nextInt(2), bytes.length));
  }

  /** Returns a number of any length that JSON allows. */
  public static String number(Random random) {
    long digits = random.nextLong() >> random.nextInt(64);
    return switch (random.nextInt(5)) {
      case 0 -> Double.toString(random.nextDouble() * Math.pow(10, random.nextInt(9) - 2));
      case 1 -> BigDecimal.valueOf(digits, random.nextInt(20)).toPlainString();
      case 2 -> BigDecimal.valueOf(digits % 100_000, random.nextInt(4)).toPlainString();
      default -> Long.toString(digits);
    };
  }

  /** Returns a date or a time, often near a change of the clocks, and now and then impossible. */
  public static String time(Random random) {
    String day =
        random.nextBoolean()
            ? any(random, List.of("2025-03-09", "2025-11-02", "2024-02-29", "1582-10-10"))
            : "%04d-%02d-%02d"
                .formatted(random.nextInt(2500), 1 + random.nextInt(12), 1 + random.nextInt(29));
    return random.nextInt(4) == 0
        ? day
        : "%s%s%02d:%02d:%02d%s%s"
            .formatted(
                day,
                any(random, List.of(" ", "T")),
                random.nextInt(random.nextInt(9) == 0 ? 25 : 4),
                random.nextInt(60),
                random.nextInt(61),
                any(random, List.of("", "", ".5", ".120", ".000001", ".1234560")),
                any(random, List.of("", "", "", "Z", "+01:00", "-03:30", "+0100")));
  }
}

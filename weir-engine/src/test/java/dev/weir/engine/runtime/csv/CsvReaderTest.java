package dev.weir.engine.runtime.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Seeded property tests of the reader alone, which need no Spark session. */
class CsvReaderTest {
  private static final ZoneId ZONE = ZoneId.of("America/St_Johns");
  private static final StructType TEXTS = StructType.fromDDL("a string, b string, c string");

  /** Pieces that make a field's inside look like records. */
  private static final List<String> PIECES =
      List.of("x", "é", "中", ",", "\"", "\n", "\n", "\",\"", "\"\n\"", " ", "1,2,3\n");

  private static final CsvReader READER =
      new CsvReader(
          ReadOptions.of(
              Map.of("header", "true", "sep", ",", "skipFirstNLines", "1"), ZONE.getId()));

  private static List<List<String>> randomRows(Random random) {
    Supplier<String> field =
        () ->
            random.nextInt(3) == 0
                ? "plain"
                : random
                    .ints(1 + random.nextInt(4), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(joining());
    return Stream.generate(() -> List.of(field.get(), field.get(), field.get()))
        .limit(1 + random.nextInt(12))
        .toList();
  }

  private static String written(List<List<String>> rows, Random random) {
    StringBuilder text =
        new StringBuilder(random.nextBoolean() ? "\uFEFF" : "").append("\"A title\na,b,c\n");
    for (List<String> row : rows) {
      text.append(
              row.stream()
                  .map(field ->
                      field.matches("[^\",\n ][^,\n]*") && random.nextBoolean()
                          ? field
                          : '"' + field.replace("\"", "\"\"") + '"')
                  .collect(joining(",")))
          .append(random.nextInt(9) == 0 ? "\n,,\n\n" : "\n");
    }
    String ended = random.nextBoolean() ? text.toString() : text.substring(0, text.length() - 1);
    return ended.replace("\n", List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
  }

  /** Returns the rows of all ranges, or the message of the first that fails. */
  private static Object readInRanges(byte[] bytes, int step) {
    List<List<String>> rows = new ArrayList<>();
    try {
      for (int start = 0; start < bytes.length; start += step) {
        long end = start + step < bytes.length ? start + step : Long.MAX_VALUE;
        READER
            .read(
                new TextInput("in", () -> new ByteArrayInputStream(bytes), start, end, null),
                TEXTS,
                TEXTS)
            .forEachRemaining(row ->
                rows.add(
                    IntStream.range(0, 3)
                        .mapToObj(at -> String.valueOf(row.getUTF8String(at)))
                        .toList()));
      }
      return rows;
    } catch (BadDataException bad) {
      return bad.getMessage();
    }
  }

  @Test
  void rangesGiveEachRowOnceWhereverTheyFall() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<List<String>> rows = randomRows(random);
      byte[] bytes = written(rows, random).getBytes(UTF_8);
      for (int step : new int[] {bytes.length, 3 + random.nextInt(9), 12 + random.nextInt(60)}) {
        assertThat(readInRanges(bytes, step))
            .as("seed %d, ranges of %d", seed, step)
            .isEqualTo(rows);
      }
    }
  }

  @Test
  void rangesOfADamagedFileSayWhatTheWholeFileSays() {
    int refused = 0;
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      String sound = written(randomRows(random), random);
      int top = sound.indexOf("c") + 3;
      int at = top + random.nextInt(sound.length() - top);
      byte[] bytes =
          (sound.substring(0, at)
                  + List.of("\"", ",", "").get(random.nextInt(3))
                  + sound.substring(at + 1))
              .getBytes(UTF_8);
      Object whole = readInRanges(bytes, bytes.length);
      refused += whole instanceof String ? 1 : 0;
      Object split = readInRanges(bytes, 5 + random.nextInt(40));
      // Damage can make two faults, of which a range may meet the broken quote first.
      if (!(whole.toString().contains(": this row has") && split.toString().contains("a quote"))) {
        assertThat(split).as("seed %d", seed).isEqualTo(whole);
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void numbersAndTimesAreThoseOfTheJdk() {
    StructType schema = StructType.fromDDL("d double, money decimal(18,6), at timestamp");
    CsvDecoder decoder = new CsvDecoder(ReadOptions.of(Map.of(), ZONE.getId()), schema, schema);
    Random random = new Random(1);
    LocalDateTime time = LocalDateTime.of(2009, 1, 1, 0, 0);
    for (int round = 0; round < 40_000; round++) {
      BigDecimal number =
          BigDecimal.valueOf(random.nextLong() >> (6 + random.nextInt(58)), 6 + random.nextInt(12))
              .stripTrailingZeros();
      time =
          time.plusSeconds(random.nextInt(18_000) - 5000)
              .withNano(1000 * random.nextInt(1_000_000));
      String line =
          number.toPlainString()
              + ","
              + number.setScale(6, RoundingMode.HALF_UP).stripTrailingZeros()
              + ","
              + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      InternalRow row = decoder.decode(line.getBytes(UTF_8));
      assertThat(
              List.of(
                  row.getDouble(0), row.getDecimal(1, 18, 6).toJavaBigDecimal(), row.getLong(2)))
          .as(line)
          .isEqualTo(
              List.of(
                  Double.valueOf(number.toString()),
                  number.setScale(6, RoundingMode.HALF_UP),
                  ChronoUnit.MICROS.between(Instant.EPOCH, time.atZone(ZONE))));
    }
  }
}

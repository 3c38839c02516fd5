package dev.weir.engine.runtime.csv;

import static dev.weir.engine.runtime.text.Outcome.any;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.runtime.text.Outcome;
import dev.weir.engine.runtime.text.ReadOptions;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Seeded comparisons of the fast path with FastCSV's reading, on sound and on damaged text. */
class CsvBytesTest {
  private static final StructType SCHEMA =
      StructType.fromDDL(
          "name string, id bigint, n smallint, d double, money decimal(20,3), yes boolean, at timestamp, local timestamp_ntz, day date");
  private static final StructType FEW = StructType.fromDDL("n smallint, at timestamp");
  private static final String MARKS = "\",;\n\r \t-.0";
  private static final List<String> ODD =
      List.of(
          "",
          "",
          " ",
          "\u00A0",
          " 7 ",
          "007",
          "-0",
          "+1",
          "1e3",
          "1.",
          ".5",
          "1.234",
          "1,234",
          "1.234,5",
          "NA",
          "NaN",
          "n/a",
          "1",
          "TRUE",
          "Total",
          "ИТОГО:",
          "合计",
          "31.01.2025",
          "5\" nail");
  private static final List<String> PIECES =
      List.of(
          "x", "some plain words", "é", "中", "😀", ",", ";", "\"", "\n", "\r\n", "\r", "\t", " ");

  private static String value(DataType type, char mark, Random random) {
    return switch (type.typeName()) {
      case "string" ->
          Stream.generate(() -> any(random, PIECES)).limit(random.nextInt(5)).collect(joining());
      case "long" -> Long.toString(random.nextLong() >> random.nextInt(64));
      case "short" -> Integer.toString(random.nextInt(33_000));
      case "boolean" -> any(random, List.of("true", "false", "False"));
      case "double" -> Outcome.number(random).replace('.', mark);
      case "date" -> Outcome.time(random).substring(0, 10);
      case "timestamp", "timestamp_ntz" -> Outcome.time(random);
      default ->
          BigDecimal.valueOf(random.nextInt(99_999), random.nextInt(4))
              .toString()
              .replace('.', mark);
    };
  }

  private static byte[] table(int rows, String separator, Random random) {
    int oddOneIn = any(random, List.of(5, 50, 5000));
    char mark = random.nextInt(4) == 0 ? ',' : '.';
    String end = any(random, List.of("\n", "\r\n", "\r"));
    Function<StructField, String> field =
        column -> {
          String value =
              random.nextInt(oddOneIn) == 0
                  ? any(random, ODD)
                  : value(column.dataType(), mark, random);
          return value.matches("(?s)\".*|.*[\r\n" + separator + "].*") || random.nextInt(5) == 0
              ? '"' + value.replace("\"", "\"\"") + '"'
              : value;
        };
    StringBuilder text = new StringBuilder(String.join(separator, SCHEMA.fieldNames()));
    for (int row = 0; row < rows; row++) {
      text.append(end)
          .append(
              random.nextInt(20) == 0
                  ? any(random, List.of("", " ", separator.repeat(SCHEMA.length() - 1)))
                  : Stream.of(SCHEMA.fields()).map(field).collect(joining(separator)));
    }
    return text.append(random.nextBoolean() ? end : "").toString().getBytes(UTF_8);
  }

  /** Returns whether anything was refused. */
  private static boolean compare(
      int seed, byte[] bytes, String separator, String mode, Random random) {
    Map<String, String> values =
        new HashMap<>(Map.of("header", "true", "inferSchema", "true", "mode", mode));
    values.put("sep", separator);
    values.putAll(
        any(
            random,
            List.of(
                Map.of(),
                Map.of(),
                Map.of("nullValue", "NA"),
                Map.of("nullValue", "1"),
                Map.of("decimalMark", ","),
                Map.of("keepEmptyRows", "true"),
                Map.of("dateFormat", "yyyy-dd-MM"))));
    StructType required = random.nextInt(3) == 0 ? FEW : SCHEMA;
    int step = 80 + random.nextInt(2 * bytes.length);
    Function<Boolean, List<Object>> outcome =
        fast -> {
          CsvReader reader = new CsvReader(ReadOptions.of(values, "America/St_Johns", fast));
          return List.of(
              Outcome.ofInference(reader, bytes),
              Outcome.ofReading(reader, bytes, SCHEMA, required, step));
        };
    List<Object> plain = outcome.apply(false);
    assertThat(outcome.apply(true))
        .as("seed %d: %s", seed, StringUtils.abbreviate(new String(bytes, UTF_8), 2000))
        .isEqualTo(plain);
    return plain.toString().contains(Outcome.REFUSED);
  }

  @Test
  void smallFilesGiveTheSameTypesRowsAndRefusals() {
    int refused = 0;
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      String separator = any(random, List.of(",", ";", "\t"));
      byte[] sound = table(1 + random.nextInt(8), separator, random);
      byte[] bytes = random.nextBoolean() ? sound : Outcome.damaged(sound, MARKS, random);
      String mode = any(random, List.of("FAILFAST", "PERMISSIVE", "DROPMALFORMED"));
      refused += compare(seed, bytes, separator, mode, random) ? 1 : 0;
    }
    assertThat(refused).isBetween(300, 2000);
  }

  @Test
  void recordsMayCrossTheBuffersEnd() {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      byte[] sound = table(2500, ";", random);
      byte[] bytes = seed % 2 == 0 ? sound : Outcome.damaged(sound, MARKS, random);
      compare(seed, bytes, ";", "PERMISSIVE", random);
    }
  }

  @Test
  void aHugeRecordIsLeftToFastCsvWhichCountsLinesOn() {
    StructType columns = StructType.fromDDL("text string, n int");
    String sound =
        "text,n\n" + "a,1\n".repeat(200) + "\"" + "long\n".repeat(600_000) + "\",2\nb,3\n";
    CsvReader reader = new CsvReader(ReadOptions.of(Map.of("header", "true"), "UTC", true));
    Function<String, List<Object>> rows =
        text -> Outcome.ofReading(reader, text.getBytes(UTF_8), columns, columns, text.length());
    assertThat(rows.apply(sound)).hasSize(202).endsWith("long\n".repeat(600_000) + "|2", "b|3");
    assertThat(rows.apply(sound + "c,x").toString()).contains("in, line 600204: 'x' in column n");
  }
}

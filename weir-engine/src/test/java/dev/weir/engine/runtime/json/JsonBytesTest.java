package dev.weir.engine.runtime.json;

import static dev.weir.engine.runtime.text.Outcome.any;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.runtime.bytes.ByteWords;
import dev.weir.engine.runtime.bytes.PlainNumber;
import dev.weir.engine.runtime.text.MalformedRecordException;
import dev.weir.engine.runtime.text.NumberShape;
import dev.weir.engine.runtime.text.Outcome;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Seeded comparisons of the fast path with Jackson's reading, on sound and on damaged text. */
class JsonBytesTest {
  private static final StructType SCHEMA =
      StructType.fromDDL(
          """
          id bigint, n int, d double, f float, money decimal(12,3), vast decimal(30,4), text string,
          `名` string, a_key_of_more_than_two_words boolean, at timestamp, local timestamp_ntz, day date,
          inner struct<n: int, text: string, list: array<struct<id: bigint>>>, tags map<string, int>,
          grid array<array<double>>, _corrupt_record string\
          """);
  private static final StructType FEW = StructType.fromDDL("d double, text string");
  private static final String MARKS = "\"\\{}[],: \t\n\r-.e0u'/";
  private static final List<String> ODD =
      List.of(
          "null",
          "true",
          "-0",
          "-0.0",
          "1e3",
          "2.5E-2",
          "1e999",
          "NaN",
          "\"42\"",
          "\"007\"",
          "\"-0\"",
          "\"\"",
          "'single'",
          "{}",
          "[]",
          "[1, \"a\", {\"k\": null}]",
          "\"\\ud83d\"",
          "\"1.0\"");
  private static final List<String> PIECES =
      List.of(
          "a",
          "plain words ",
          "é",
          "手机",
          "😀",
          "\\n",
          "\\\"",
          "\\\\",
          "\\/",
          "\\u00e9",
          "\\u624B",
          "\\ud83d\\ude00",
          "\\u0000",
          "\u007f",
          "}",
          ",");

  private static ReadOptions options(Map<String, String> values, boolean fast) {
    return ReadOptions.of(values, "America/St_Johns", fast);
  }

  private static String value(DataType type, Random random, int oddOneIn) {
    if (random.nextInt(oddOneIn) == 0) {
      return random.nextBoolean() ? any(random, ODD) : Outcome.number(random);
    }
    if (type instanceof StructType struct) {
      return object(struct, random, oddOneIn);
    }
    if (type instanceof ArrayType array) {
      return Stream.generate(() -> value(array.elementType(), random, oddOneIn))
          .limit(random.nextInt(3))
          .collect(joining(any(random, List.of(",", " , ")), "[", "]"));
    }
    return switch (type.typeName()) {
      case "map" -> "{\"x\":1,\"y\":null}";
      case "boolean" -> Boolean.toString(random.nextBoolean());
      case "integer", "decimal(12,3)" ->
          Integer.toString(random.nextInt() >> (4 + random.nextInt(28)));
      case "long" -> Long.toString(random.nextLong() >> random.nextInt(64));
      case "date", "timestamp", "timestamp_ntz" -> '"' + Outcome.time(random) + '"';
      case "string" ->
          Stream.generate(() -> any(random, PIECES))
              .limit(random.nextInt(5))
              .collect(joining("", "\"", "\""));
      default -> Outcome.number(random);
    };
  }

  private static String object(StructType struct, Random random, int oddOneIn) {
    List<String> members = new ArrayList<>();
    for (StructField field : struct.fields()) {
      int times = random.nextInt(oddOneIn * 4) == 0 ? 2 : random.nextInt(2);
      for (; times > 0 && !field.name().startsWith("_"); times--) {
        members.add(
            '"'
                + field.name().replace("名", any(random, List.of("名", "\\u540d")))
                + any(random, List.of("\":", "\":", "\": ", "\"\t: "))
                + value(field.dataType(), random, oddOneIn));
      }
    }
    if (random.nextInt(5) == 0) {
      Collections.shuffle(members, random);
    }
    return "{" + String.join(any(random, List.of(",", ", ")), members) + "}";
  }

  private static byte[] lines(Random random) {
    int oddOneIn = any(random, List.of(5, 50, 5000));
    String end = any(random, List.of("\n", "\n", "\r\n", "\r", ",\n", " \n\n"));
    byte[] text =
        Stream.generate(() -> object(SCHEMA, random, oddOneIn))
            .limit(1 + random.nextInt(5))
            .collect(joining(end, "", random.nextBoolean() ? end : ""))
            .getBytes(UTF_8);
    return random.nextBoolean() ? text : Outcome.damaged(text, MARKS, random);
  }

  @Test
  void filesGiveTheSameTypesRowsAndRefusals() {
    int refused = 0;
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      byte[] bytes = lines(random);
      Map<String, String> values =
          Map.of(
              "mode",
              any(random, List.of("FAILFAST", "PERMISSIVE", "DROPMALFORMED")),
              any(random, List.of("prefersDecimal", "allowNumericLeadingZeros", "allowComments")),
              "true");
      StructType required = random.nextInt(4) == 0 ? FEW : SCHEMA;
      int step = 50 + random.nextInt(2 * bytes.length + 1);
      Function<JsonReader, List<Object>> outcome =
          reader ->
              List.of(
                  Outcome.ofInference(reader, bytes),
                  Outcome.ofReading(reader, bytes, SCHEMA, required, step));
      List<Object> plain = outcome.apply(new JsonReader(options(values, false)));
      assertThat(outcome.apply(new JsonReader(options(values, true))))
          .as("seed %d: %s", seed, new String(bytes, UTF_8))
          .isEqualTo(plain);
      refused += plain.toString().contains(Outcome.REFUSED) ? 1 : 0;
    }
    assertThat(refused).isBetween(300, 1500);
  }

  @Test
  void messagesGiveTheSameRowsAndRefusals() {
    JsonDecoder fast = new JsonDecoder(options(Map.of(), true), SCHEMA);
    JsonDecoder plain = new JsonDecoder(options(Map.of(), false), SCHEMA);
    Random random = new Random(1);
    int quick = 0;
    for (int round = 0; round < 20_000; round++) {
      byte[] sound = object(SCHEMA, random, 50).getBytes(UTF_8);
      byte[] bytes = random.nextBoolean() ? sound : Outcome.damaged(sound, MARKS, random);
      assertThat(decoded(fast, bytes))
          .as(new String(bytes, UTF_8))
          .isEqualTo(decoded(plain, bytes));
      quick += fast.readQuickly(ByteWords.padded(sound, sound), 0) > 0 ? 1 : 0;
    }
    assertThat(quick).isGreaterThan(5000);
  }

  private static String decoded(JsonDecoder decoder, byte[] bytes) {
    try {
      return Outcome.shown(decoder.decode(bytes), SCHEMA);
    } catch (MalformedRecordException malformed) {
      return Outcome.REFUSED + malformed.getMessage();
    }
  }

  @Test
  void aNumberNeedsTheSameTypeWhicheverWayItIsRead() {
    Random random = new Random(1);
    PlainNumber number = new PlainNumber();
    int quick = 0;
    for (int round = 0; round < 30_000; round++) {
      String text = Outcome.number(random);
      byte[] bytes = ByteWords.padded(text.getBytes(UTF_8), new byte[0]);
      NumberShape fast = new NumberShape();
      if (number.read(bytes, 0, text.length(), '.') == text.length() && fast.add(number)) {
        quick++;
        NumberShape plain = new NumberShape();
        plain.add(text.toCharArray(), 0, text.length());
        assertThat(fast).as(text).usingRecursiveComparison().isEqualTo(plain);
      }
    }
    assertThat(quick).isGreaterThan(15_000);
  }

  @Test
  void linesMayBeLongerThanABlockAndHoldMoreKeysThanAreLearnt() {
    Random random = new Random(1);
    byte[] bytes =
        IntStream.range(0, 6000)
            .mapToObj(id ->
                "{\"key %d\":1,\"text\":\"%s\",\"d\":%d}"
                    .formatted(id, "é\\n".repeat(id % 2000 == 7 ? 99_000 : random.nextInt(30)), id))
            .collect(joining("\r\n"))
            .getBytes(UTF_8);
    assertThat(Outcome.ofReading(new JsonReader(options(Map.of(), true)), bytes, FEW, FEW, 400_000))
        .hasSize(6000)
        .isEqualTo(
            Outcome.ofReading(
                new JsonReader(options(Map.of(), false)), bytes, FEW, FEW, bytes.length));
  }
}

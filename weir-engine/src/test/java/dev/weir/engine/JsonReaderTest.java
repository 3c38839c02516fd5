package dev.weir.engine;

import static dev.weir.engine.TestEngine.error;
import static dev.weir.engine.TestEngine.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReaderTest {
  private static final String SCHEMA =
      "id bigint, n int, d double, money decimal(9,2), text string, at timestamp, day date, inner struct<a: string, list: array<struct<b: bigint>>>, tags map<string, int>";
  private static final Map<String, List<String>> VALUES =
      Map.of(
          "n", List.of("0", "-7", "2147483647", "2147483648", "1.5", "true"),
          "d",
              List.of(
                  "1",
                  "-0.0",
                  "0.1",
                  "1e300",
                  "4.9E-324",
                  "123456789.123456789",
                  "NaN",
                  "\"Infinity\""),
          "money",
              List.of("0", "-0.5", "12.34", "12.345", "9999999.99", "10000000", "1e2", "\"3.10\""),
          "text",
              List.of(
                  "\"\"",
                  "\"plain\"",
                  "\"caf\\u00e9 \\\"手机\\\" 😀\"",
                  "1.50",
                  "false",
                  "{\"k\": [1, 2]}"),
          "at",
              List.of(
                  "\"2025-03-09T02:30:00Z\"",
                  "\"2025-03-09 02:30:00.123456\"",
                  "1700000000",
                  "\"soon\""),
          "day", List.of("\"2024-02-29\"", "\"1500-01-01\""),
          "inner",
              List.of(
                  "{}",
                  "{\"a\":\"x\",\"other\":{\"a\":1}}",
                  "{\"list\":[{\"b\":1},null,{}],\"a\":null}",
                  "7"),
          "tags", List.of("{}", "{\"x\":1,\"y\":null}"),
          "unused", List.of("[[{\"id\":-1}]]", "\"}\""));

  @TempDir Path home;

  private static String record(int id, Random random) {
    List<String> fields = new ArrayList<>(List.of("\"id\":" + id));
    new TreeMap<>(VALUES)
        .forEach((name, values) -> {
          if (random.nextInt(3) == 0) {
            fields.add(
                "\"%s\": %s"
                    .formatted(
                        name,
                        random.nextInt(9) == 0
                            ? "null"
                            : values.get(random.nextInt(values.size()))));
          }
        });
    Collections.shuffle(fields, random);
    return "{" + String.join(",", fields) + "}";
  }

  /** The file is read in many ranges, whose ends fall anywhere in a line. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void givesWhatSparksOwnReaderGives(int seed) throws IOException {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    for (int id = 0; id < 4000; id++) {
      text.append(record(id, random))
          .append(List.of("\n", "\n", "\r\n", "\r", " \n\n").get(random.nextInt(5)));
    }
    Files.writeString(home.resolve("events.json"), text);
    try (Session session = TestEngine.session(home)) {
      rows(
          session,
          "set spark.sql.files.maxPartitionBytes='%d' where type='conf'"
              .formatted(20_000 * seed * seed + random.nextInt(999)));
      assertThat(
              rows(
                  session,
                  "load json.`events.json` where mode='permissive' and schema='%s' as t; select * from t order by id"
                      .formatted(SCHEMA)))
          .hasSize(4000)
          .isEqualTo(
              rows(
                  session,
                  "create temporary view sparks (%s) using json options (path '%s'); select * from sparks order by id"
                      .formatted(SCHEMA, home.resolve("events.json"))));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":",
        "{\"id\":\n1}",
        "{\"id\":1} x",
        "{\"id\":\"one\"}",
        "{\"id\":1 \"n\":2}"
      })
  void namesTheLineOfABadRecordFarIntoAFile(String bad) throws IOException {
    Files.writeString(
        home.resolve("events.json"),
        "{\"id\":1}\r\n".repeat(50_000) + "{\"id\":2},\n\n" + bad + "\n{\"id\":3}");
    try (Session session = TestEngine.session(home)) {
      String script =
          "set spark.sql.files.maxPartitionBytes='300000' where type='conf'; load json.`events.json` where schema='id bigint' as t; select sum(id) from t";
      assertThat(error(session, script)).contains("events.json, line 50003:");
    }
  }

  @Test
  void aWholeNumberMayBeQuoted() throws IOException {
    Files.writeString(
        home.resolve("events.json"),
        "{\"id\":\"9100000000000001\",\"n\":\"-3\"}\n{\"id\":2,\"n\":4}");
    try (Session session = TestEngine.session(home)) {
      assertThat(
              rows(
                  session,
                  "load json.`events.json` where schema='id bigint, n int' as t; select sum(id) as id, sum(n) as n from t"))
          .containsExactly("{\"id\":9100000000000003,\"n\":1}");
    }
  }
}

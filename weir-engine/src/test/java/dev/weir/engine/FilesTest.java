package dev.weir.engine;

import static dev.weir.engine.TestEngine.error;
import static dev.weir.engine.TestEngine.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  @TempDir Path home;
  private Session session;

  @BeforeEach
  void open() {
    session = TestEngine.session(home);
  }

  private void write(String name, String content) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    Files.writeString(home.resolve(name), content);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1,\"x\ny\"\n2,z",
        "\uFEFF\"a\",b\r\n1,\"x\r\ny\"\r\n\r\n2,z\r\n",
        "a,b\r\n1,\"x\r\ny\"\n2,z\n",
        "sep=,\na,b\n1,\"x\ny\"\n2,z",
        "a,b\r1,\"x\ry\"\r2,z\r",
        "a,b\n1,\"x\ny\"\r\n2,z\r\n",
        "\na\tb\n1\t\"x\ny\"\n2\tz\n\n"
      })
  void csvReadsTheSameHoweverItWasSaved(String content) throws IOException {
    write("in.csv", content);
    assertThat(rows(session, "load csv.`in.csv` where header='true' and inferSchema='true' as t"))
        .containsExactly("{\"a\":1,\"b\":\"x\\ny\"}", "{\"a\":2,\"b\":\"z\"}");
  }

  @Test
  void csvKeepsItsRowsApartUnderAnyMixOfLineEnds() throws IOException {
    Random random = new Random(7);
    StringBuilder content = new StringBuilder("n\r\n");
    for (int row = 1; row <= 300_000; row++) {
      content.append(row).append(random.nextBoolean() ? "\r\n" : "\n");
    }
    write("in.csv", content.toString());
    String script = "load csv.`in.csv` where header='true' as t; select sum(int(n)) as n from t";
    assertThat(rows(session, script)).containsExactly("{\"n\":45000150000}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF{\"a\":1}\r\n\r\n{\"a\":2}",
        "[{\"a\":1},{\"a\":2}]",
        "\uFEFF[\r\n {\"a\":1},\r\n {\"a\":2}\r\n]",
        "{\n\"a\":1\n}\n{\n\"a\":2\n}\n"
      })
  void jsonReadsTheSameHoweverItWasSaved(String content) throws IOException {
    write("in.json", content);
    assertThat(rows(session, "load json.`in.json` as t")).containsExactly("{\"a\":1}", "{\"a\":2}");
  }

  @Test
  void theFilesOfAFolderAreMatchedByTheirHeaders() throws IOException {
    write("in/1.csv", "a,b\n1,2\n");
    write("in/2.csv", "B,a\n4,3\n");
    String script = "load csv.`in` where header='true' as t; select sum(int(a)) as a from t as out";
    assertThat(rows(session, script)).containsExactly("{\"a\":4}");
    write("in/3.csv", "a,c\n5,6\n");
    assertThat(error(session, script)).contains("3.csv, line 1: this header, [a, c], differs");
  }

  @Test
  void aMalformedRowIsNamedEvenByACount() throws IOException {
    write("in.csv", "a,b\r\n" + "1,\"x\r\ny\"\r\n".repeat(1000) + "2\r\n");
    assertThat(error(session, "load csv.`in.csv` where header='true' as t; select count(*) from t"))
        .contains("in.csv, line 2002: this row has 1 field");
  }

  @Test
  void undecodableBytesAreNamedByTheirLine() throws IOException {
    Files.write(
        home.resolve("in.csv"), ("a\n".repeat(5000) + "苹果\n").getBytes(Charset.forName("GBK")));
    assertThat(error(session, "load csv.`in.csv` as t; select count(*) from t"))
        .contains("in.csv, line 5001: these bytes are not valid UTF-8");
  }

  @Test
  void jsonLinesAreReadOnceEachWhereverTheRangesFall() throws IOException {
    String lines =
        IntStream.range(0, 60)
            .mapToObj(n -> "{\"n\":" + n + "}\r\n")
            .collect(joining("", "\uFEFF", ""));
    write("good.json", lines);
    write("bad.json", lines + "{\"n\":}\n");
    for (int bytes : new int[] {9, 12, 13, 100}) {
      rows(session, "set spark.sql.files.maxPartitionBytes=" + bytes + " where type='conf'");
      assertThat(
              rows(
                  session,
                  "load json.`good.json` as t; select count(*) as c, sum(n) as s from t as out"))
          .containsExactly("{\"c\":60,\"s\":1770}");
    }
    assertThat(
            error(session, "load json.`bad.json` where schema='n int' as t; select sum(n) from t"))
        .contains("bad.json, line 61: malformed JSON");
  }

  @Test
  void randomTextSurvivesASaveAndALoad() {
    Random random = new Random(3);
    List<String> parts =
        List.of("a", ",", "\"", "\\", "\n", " ", "#", "'", ";", "\t", "é", "中", "😀");
    String values =
        IntStream.range(0, 300)
            .mapToObj(row ->
                random
                    .ints(1 + random.nextInt(6), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(joining()))
            .map(text -> "(string(x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'))")
            .collect(joining(","));
    List<String> saved =
        rows(session, "select s, s as again from values " + values + " as v(s) as t");
    for (String format : List.of("csv.`c` where header='true'", "json.`j`")) {
      assertThat(
              rows(
                  session,
                  "save t as %1$s; load %1$s as back; select s, again from back".formatted(format)))
          .containsExactlyInAnyOrderElementsOf(saved);
    }
  }

  @Test
  void everyRowThatWeirSavesIsDataAndItsNullsOutlastACopy() throws IOException {
    rows(
        session,
        "select * from values ('a', 1), (null, null), (' ', null), ('Total', 1) as t; save t as csv.`out` where fileNum='1'");
    assertThat(rows(session, "load csv.`out` as back")).hasSize(4);
    rows(session, "!fs -getmerge out copy.csv");
    assertThat(rows(session, "load csv.`copy.csv` where skipLastNLines='0' as back")).hasSize(4);
  }

  @Test
  void aNameWithBracketsIsNoGlob() throws IOException {
    write("sales [final].csv", "1\n");
    write("sales f.csv", "2\n");
    assertThat(rows(session, "load csv.`sales [final].csv` as t"))
        .containsExactly("{\"_c0\":\"1\"}");
  }

  @Test
  void aLargeFileIsTypedByItsLastRowAndKnowsItsLines() throws IOException {
    String top = "Report\n\nday;sold\n" + "01/01/2024;1\n".repeat(400_000) + "01/02/2024;1.200\n";
    String load = "load csv.`in.csv` where header='true' and inferSchema='true' as t;";
    write("in.csv", top);
    assertThat(error(session, load)).contains("in.csv, line 400004: '01/02/2024' in column day");
    write("in.csv", top + "01/13/2024;0,5\n");
    assertThat(rows(session, load + "select max(day) as day, sum(sold) as sold from t"))
        .containsExactly("{\"day\":\"2024-01-13\",\"sold\":401200.5}");
  }

  @Test
  void aFileIsReplacedByAFolderAndNothingElseIsLeft() throws IOException {
    write("in.csv", "1\n");
    assertThat(
            rows(
                session,
                "load csv.`in.csv` as t; select _c0 + 1 as n from t as t; save overwrite t as json.`in.csv`; load json.`in.csv` as back"))
        .containsExactly("{\"n\":2.0}");
    assertThat(error(session, "select 1 / 0 as n as bad; save bad as json.`never`"))
        .contains("Division by zero");
    session.close();
    assertThat(home.toFile().list()).containsExactly("in.csv");
    assertThat(home.resolve("in.csv").toFile().list()).hasSize(2).contains("_SUCCESS");
  }
}

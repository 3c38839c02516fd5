package dev.weir.lang;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
  private static Script parse(String text) {
    return Script.parse(new Source("test", text));
  }

  private static String errors(String text) {
    return parse(text).syntaxErrors().stream()
        .map(error ->
            error.position().line() + ":" + error.position().column() + " " + error.message())
        .collect(joining("\n"));
  }

  private static <T> T only(String text, Class<T> form) {
    assertThat(errors(text)).isEmpty();
    assertThat(parse(text).statements()).hasSize(1);
    return form.cast(parse(text).statements().get(0));
  }

  @Test
  void readsEveryStatementForm() {
    Script script =
        parse(
            """
            set a.b=0.5 where type="conf";
            LOAD csv.`in` options header='true' and `fitParam.0.k`="1" AS t;
            with w as (select 1) select * from w;
            save errorIfExists t as parquet.`out` where and fileNum="1" partitionBy a, b;
            connect jdbc where url="x" as shop;
            merge into t using s on true when matched then delete;
            train t into RandomForest.`model` as scores;
            register ScriptUDF.`` as f code='''x''';
            unregister ScriptUDF.`f`;
            include project.`lib.byzer`;
            !hdfs -ls /tmp/a.b "two words"
            """);
    assertThat(script.syntaxErrors()).isEmpty();
    assertThat(script.statements())
        .extracting(statement -> statement.getClass().getSimpleName())
        .containsExactly(
            "SetVariable",
            "Load",
            "Sql",
            "Save",
            "Connect",
            "Sql",
            "Apply",
            "Register",
            "Unregister",
            "Include",
            "Command");
    assertThat(((Statement.Command) script.statements().get(10)).arguments())
        .extracting(Span::text)
        .containsExactly("-ls", "/tmp/a.b", "two words");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select 1 as a as t                | select 1 as a               | t
          select 1 as a                     | select 1                    | a
          select 1 AS `${x}_2` -- note      | select 1                    | ${x}_2
          select 1 as t_${x}                | select 1                    | t_${x}
          select 1 as 订单                  | select 1                    | 订单
          select cast(1 as int)             | select cast(1 as int)       |
          select 'as t'                     | select 'as t'               |
          select r'\\' as t                 | select r'\\'                | t
          select 1 /* a /* ' */ b */ as t   | select 1                    | t
          select 1 /* logs/*.csv */ as t    | select 1                    | t
          select "${x.replace(";", "")}" as t | select "${x.replace(";", "")}" | t
          """)
  void aFinalAsNamesTheTable(String text, String sql, String table) {
    Statement.Sql query = only(text + "\n;", Statement.Sql.class);
    assertThat(query.sql().text()).isEqualTo(sql);
    assertThat(query.table().map(Span::text)).isEqualTo(Optional.ofNullable(table));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          "a\\"b"                 | a\\"b
          '''x = 'y''''           | x = 'y'
          -1.5                    | -1.5
          `a;b`                   | a;b
          "${date.toString("y")}" | ${date.toString("y")}
          """)
  void aValueIsTheTextBetweenItsQuotes(String written, String value) {
    assertThat(only("set v=" + written, Statement.SetVariable.class).value().text())
        .isEqualTo(value);
  }

  @Test
  void reportsEveryMistakeAndKeepsTheRest() {
    String text =
        """
        selct 1;
        load csv.`a` where header=true as t;
        set ok="1";
        load csv.`a` where a="1", b="2" as t;
        set b="1"
        select 2;
        save t as csv;
        select 'open;
        """;
    assertThat(errors(text))
        .isEqualTo(
            """
            1:1 unknown statement 'selct'; did you mean 'select'?
            2:27 expected a quoted value for the option 'header', but found 'true'
            4:25 expected 'and' between options, but found ','
            6:1 expected ';' to end the statement, but found 'select'
            7:14 expected '.' and a path in backquotes after 'csv', but found ';'
            8:8 unclosed quote '\
            """);
    assertThat(parse(text).statements()).hasSize(1);
  }

  @Test
  void readsAByteOrderMarkAndWindowsLineEnds() {
    assertThat(errors("\uFEFFset a='1';\r\n-- 注释\r\n  nope"))
        .startsWith("3:3 unknown statement 'nope'");
  }

  @Test
  void endsOnAnyText() {
    List<String> parts =
        List.of(
            "set", "select", "load", "save", "as", "where", "and", "!", ";", ".", "=", "`", "'",
            "\"", "'''", "\\", "/*", "*/", "--", "\n", " ", "${", "}", "(", "a", "😀");
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      String text =
          random.ints(random.nextInt(14), 0, parts.size()).mapToObj(parts::get).collect(joining());
      List<Diagnostic> errors = parse(text).syntaxErrors();
      assertThat(new DiagnosticPrinter(new Secrets()).format(errors).isEmpty())
          .as(text)
          .isEqualTo(errors.isEmpty());
    }
  }
}

package dev.weir.lang;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.results.Column;
import dev.weir.lang.results.CsvPrinter;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.results.TablePrinter;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PrintersTest {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("城市", "string"),
          new Column("n", "bigint"),
          new Column("tags", "array<string>"));
  private static final List<String> ROWS =
      List.of(
          "{\"城市\":\"北京\",\"n\":12345678901234567890,\"tags\":[\"a\",\"b\"]}",
          "{\"城市\":\"a\\n\\u001b\\\"\",\"n\":null,\"tags\":[]}",
          "{\"城市\":\"\",\"n\":1.50,\"tags\":null}");

  private static String print(Function<Writer, ResultSink> printer, List<String> rows)
      throws IOException {
    StringWriter out = new StringWriter();
    ResultSink sink = printer.apply(out);
    sink.start(COLUMNS);
    for (String row : rows) {
      sink.row(row);
    }
    sink.end();
    return out.toString();
  }

  @Test
  void aTableLinesUpWideTextAndSpellsOutControlCharacters() throws IOException {
    assertThat(print(TablePrinter::new, ROWS))
        .isEqualTo(
            """
            城市       |                    n | tags
            -----------+----------------------+----------
            北京       | 12345678901234567890 | ["a","b"]
            a\\n\\u001B" |                 NULL | []
                       |                 1.50 | NULL
            (3 rows)
            """);
  }

  @Test
  void aTableSaysWhenItCutsRows() throws IOException {
    assertThat(print(TablePrinter::new, Collections.nCopies(100, ROWS.get(0))))
        .endsWith("(100 rows)\n");
    assertThat(print(TablePrinter::new, Collections.nCopies(101, ROWS.get(0))))
        .contains("(only the first 100 rows;");
  }

  @Test
  void csvTellsNullFromEmptyText() throws IOException {
    assertThat(print(CsvPrinter::new, ROWS))
        .isEqualTo(
            "城市,n,tags\n北京,12345678901234567890,\"[\"\"a\"\",\"\"b\"\"]\"\n\"a\n\u001b\"\"\",,[]\n\"\",1.50,\n");
  }

  @Test
  void anErrorPutsItsCaretUnderThePlaceAndMasksSecrets() {
    Source source = new Source("job.byzer", "\nload 表.`hunter22` where password=\"s3\" and x as t");
    Secrets secrets = new Secrets();
    secrets.add("hunter22");
    Diagnostic mistake =
        new Diagnostic(source.at(source.content().indexOf("x as")), "no access with hunter22")
            .withNote("a hint");
    assertThat(new DiagnosticPrinter(secrets).format(List.of(mistake)))
        .isEqualTo(
            """
            error: no access with ***
             --> job.byzer, line 2, column 43
            2 | load 表.`***` where password="***" and x as t
              |                                        ^
              = a hint
            """);
  }
}

package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class TestCommandTest {
  @TempDir Path folder;

  @BeforeAll
  static void build() throws Exception {
    Weir.build();
  }

  private void script(String name, String text) throws IOException {
    Path file = folder.resolve("checks").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  @Test
  void everyScriptRunsInItsOwnSessionAndIsReported() throws Exception {
    script("_rows.byzer", "select * from values (1, '<&>'), (1, '${password}') t(id, tag) as t;");
    script("a.byzer", "include project.`checks/_rows.byzer`;\n!assertNotNull t id;");
    script(
        "b.byzer",
        """
        include project.`checks/_rows.byzer`;
        !assertUniqueKeys t id;
        !assert t "id = 2" "]]> \u0001 ${password}";
        !assertNotNull t id;\
        """);
    script("more/c.mlsql", "select * from t;");

    Weir run =
        Weir.run(folder, "test", "checks", "--junit", "out/report.xml", "--set", "password=opal7");

    assertThat(run.status()).as(run.err()).isEqualTo(1);
    assertThat(run.out())
        .containsSubsequence(
            "PASS checks/a.byzer (1 assertion,",
            "FAIL checks/b.byzer (2 assertions,",
            "failed  line 2: !assertUniqueKeys t id",
            "1 | <&>",
            "FAIL checks/more/c.mlsql",
            "unknown table 't'",
            "3 scripts, 2 failed; 3 assertions, 2 failed");
    Path file = folder.resolve("out/report.xml");
    assertThat(run.out() + run.err() + Files.readString(file)).doesNotContain("opal7");
    Document report =
        DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(file.toFile());
    XPath path = XPathFactory.newDefaultInstance().newXPath();
    assertThat(path.evaluate("concat(count(//testcase), count(//failure), count(//error))", report))
        .isEqualTo("621");
    assertThat(path.evaluate("(//failure)[2]/@message", report)).isEqualTo("]]> \uFFFD ***");
    assertThat(path.evaluate("//failure", report)).contains("1 | <&>");
  }

  @Test
  void aFolderWithoutScriptsIsNoPass() throws Exception {
    Weir run = Weir.run(folder, "test", ".");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("there is no .byzer or .mlsql script");
  }
}

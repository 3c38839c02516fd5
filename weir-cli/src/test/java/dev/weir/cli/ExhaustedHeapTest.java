package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A function that fills the heap fails its statement, and the shell goes on if Spark does. */
@Tag("long")
@Timeout(600)
class ExhaustedHeapTest {
  private static final String ANSWER = "42\n(1 row)";
  private static final String STOPPED = "error: Spark has stopped";

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          java  @ public class UDF { public long apply(long n) { var all = new java.util.LinkedList<long[]>(); while (n >= 0) { all.add(new long[100]); } return n; } }
          java  @ public class UDF { java.util.List<long[]> all = new java.util.LinkedList<>(); public long apply(long n) { while (n >= 0) { all.add(new long[100]); } return n; } }
          scala @ def apply(n: Long): Long = Iterator.continually(new Array[Long](100)).toList.size
          """)
  void theErrorNamesTheRemedy(String language, String code, @TempDir Path folder) throws Exception {
    String shown = shellWith(language, code, "select hoard(id) from range(0, 2, 1, 2)", folder);
    // Whether one of Spark's own threads asks for memory at that moment is chance.
    boolean hitSpark =
        Pattern.compile("Exception.* thread \"(?!Executor task)").matcher(shown).find();
    assertThat(shown)
        .containsPattern(
            "error: (function 'hoard' failed: java.lang.OutOfMemoryError|out of memory)")
        .containsPattern("WEIR_JAVA_OPTS.*-Xmx")
        .containsAnyOf(ANSWER, hitSpark ? STOPPED : ANSWER);
  }

  @Test
  void aStoppedSparkIsNamed(@TempDir Path folder) throws Exception {
    String code = "def apply(n: Long) = { org.apache.spark.SparkContext.getOrCreate().stop(); n }";
    assertThat(shellWith("scala", code, "select hoard(1)", folder))
        .contains(STOPPED)
        .doesNotContain(ANSWER);
  }

  /** Registers a function, runs a query and then another, and returns all that the shell shows. */
  private static String shellWith(String language, String code, String query, Path folder)
      throws Exception {
    Weir.build();
    Path typed =
        Files.writeString(
            folder.resolve("typed"),
            """
            register ScriptUDF.`` as hoard where lang="%s" and code='''%s''';
            %s as t;
            select sum(id) * 7 as answer from range(4) as t;
            """
                .formatted(language, code, query));
    Path shown = folder.resolve("shown");
    Process shell =
        Weir.command(
                Weir.CHECKOUT.resolve("bin/weir"),
                folder,
                Map.of(
                    "WEIR_JAVA_OPTS",
                    "-Xmx600m -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder),
                "shell")
            .redirectInput(typed.toFile())
            .redirectErrorStream(true)
            .redirectOutput(shown.toFile())
            .start();
    try {
      shell.waitFor();
    } finally {
      shell.destroyForcibly();
    }
    return Files.readString(shown);
  }
}

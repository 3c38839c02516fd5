package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the scripts under {@code src/test/scripts}, with the fast paths on and off. A file that
 * starts with {@code -- once} meets no fast path, and runs only with them on.
 *
 * <p>A file is one session. Each {@code -- case: name} starts a script, which is followed by its
 * rows as {@code -- expect: json}, or by parts of its message as {@code -- error: text} and the
 * text under the caret as {@code -- at: text}. What precedes the first case is run before it.
 */
class ScriptsTest {
  private static final ScriptClock NOW = ScriptClock.parse("2024-02-29T23:30:00");

  @TempDir static Path homes;

  @TestFactory
  Stream<DynamicTest> scripts() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/scripts"))) {
      for (Path file :
          files
              .sorted()
              .filter(path ->
                  Pattern.compile(System.getProperty("script", ""))
                      .matcher(path.getFileName().toString())
                      .find())
              .toList()) {
        tests.addAll(casesOf(file, true, homes));
        if (!Files.readString(file).startsWith("-- once")) {
          tests.addAll(casesOf(file, false, homes));
        }
      }
    }
    return tests.stream();
  }

  static List<DynamicTest> casesOf(Path file, boolean fastPaths, Path homes) throws IOException {
    return casesOf(
        file,
        Files.createTempDirectory(homes, "home"),
        fastPaths ? "" : ", plain",
        "set weir.fastPaths=" + fastPaths + " where type='conf';");
  }

  static List<DynamicTest> casesOf(Path file, Path home, String label, String setUp)
      throws IOException {
    List<String> parts = Splitter.on("-- case: ").splitToList(Files.readString(file));
    Supplier<Session> session =
        Suppliers.memoize(() -> {
          Session opened = TestEngine.session(home);
          TestEngine.rows(opened, setUp + parts.get(0));
          return opened;
        });
    List<DynamicTest> tests = new ArrayList<>();
    for (String part : parts.subList(1, parts.size())) {
      String name = file.getFileName() + label + ": " + part.lines().findFirst().orElseThrow();
      tests.add(DynamicTest.dynamicTest(name, () -> check(name, session.get(), "-- " + part)));
    }
    return tests;
  }

  private static void check(String name, Session session, String script) {
    List<String> errors = marked(script, "error");
    Request request =
        new Request(new Source("test", script), Map.of(), Optional.of(NOW), Progress.SILENT);
    try {
      List<String> rows = TestEngine.rows(session, request);
      assertThat(errors).as("%s gave %s instead of failing", name, rows).isEmpty();
      assertThat(rows).as(name).isEqualTo(marked(script, "expect"));
    } catch (ScriptException failure) {
      String shown =
          new DiagnosticPrinter(TestEngine.SHARED.secrets()).format(failure.diagnostics());
      if (errors.isEmpty()) {
        throw new AssertionError(name + "\n" + shown, failure);
      }
      assertThat(shown).as(name).contains(errors).doesNotContain("\tat ", "weirfn");
      Position place = failure.diagnostics().get(0).position().written();
      for (String text : marked(script, "at")) {
        assertThat(place.source().content().substring(place.offset())).as(name).startsWith(text);
      }
    }
  }

  private static List<String> marked(String script, String marker) {
    String prefix = "-- " + marker + ": ";
    return script
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }
}

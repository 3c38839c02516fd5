package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.lang.results.JsonLinesPrinter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples, and each page's SQL blocks as one script, and compares the rows that they end
 * with.
 */
class ExamplesTest {
  private static final Pattern SQL_BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);

  private static Engine engine;

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>();
    for (String folder : List.of("", "docs", "examples")) {
      try (Stream<Path> files = Files.list(Weir.CHECKOUT.resolve(folder))) {
        for (Path file :
            files.filter(path -> path.toString().matches(".*\\.(md|byzer)")).sorted().toList()) {
          // Those that need a broker are run by the engine's tests, which have one.
          if (!scriptsIn(file).isEmpty()
              && !file.getFileName().toString().startsWith("product_stats")) {
            pages.add(file);
          }
        }
      }
    }
    return pages;
  }

  /** A page gives a script for each block that expects rows: that block, after those before it. */
  private static List<String> scriptsIn(Path page) throws IOException {
    String text = Files.readString(page);
    if (!page.toString().endsWith(".md")) {
      return List.of(text);
    }
    List<String> blocks = SQL_BLOCK.matcher(text).results().map(block -> block.group(1)).toList();
    return IntStream.range(0, blocks.size())
        .filter(last -> last == blocks.size() - 1 || !Weir.expectedRows(blocks.get(last)).isEmpty())
        .mapToObj(last ->
            String.join("", blocks.subList(0, last)).replace("-- expect:", "--") + blocks.get(last))
        .toList();
  }

  /** It has a metastore, which one page needs and no other may be disturbed by. */
  @BeforeAll
  static void start(@TempDir Path first) throws IOException {
    System.setProperty("weir.cache", "target/test-cache");
    engine =
        new Engine(
            Engine.Config.local().withSettings(Map.of("streaming.enableHiveSupport", "true")));
    try (Session session = engine.openSession("anonymous", Optional.of(first.toString()))) {
      session.run("select 1 as one;");
    }
  }

  @AfterAll
  static void stop() throws IOException {
    engine.close();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void printsWhatItSays(Path page, @TempDir Path home) throws Exception {
    org.apache.commons.io.FileUtils.copyDirectory(
        Weir.CHECKOUT.resolve("examples").toFile(), home.resolve("examples").toFile());
    for (String script : scriptsIn(page)) {
      if (script.contains("lang=\"python\"") || script.contains("PythonModel.")) {
        Weir.assumePython();
      }
      StringWriter out = new StringWriter();
      try (Session session = engine.openSession("anonymous", Optional.of(home.toString()))) {
        session.run(Request.of(page.getFileName().toString(), script), new JsonLinesPrinter(out));
      }
      assertThat(out.toString().lines()).isNotEmpty().isEqualTo(Weir.expectedRows(script));
    }
  }

  @Test
  void theFirstCommandOfTheReadmeWorks() throws Exception {
    String example = "examples/fares.byzer";
    Weir run = Weir.run(Weir.CHECKOUT, "run", example, "--format", "jsonl");
    assertThat(run.out().lines())
        .as(run.err())
        .isEqualTo(Weir.expectedRows(Files.readString(Weir.CHECKOUT.resolve(example))));
  }
}

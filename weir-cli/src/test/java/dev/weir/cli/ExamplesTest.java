package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples, and each page's SQL blocks as one script, and compares the rows that they end
 * with.
 */
class ExamplesTest {
  private static final Pattern SQL_BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);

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
        .mapToObj(
            last ->
                String.join("", blocks.subList(0, last)).replace("-- expect:", "--")
                    + blocks.get(last))
        .toList();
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
      Files.writeString(home.resolve("page.byzer"), script);
      Weir run = Weir.run(home, "run", "page.byzer", "--format", "jsonl");
      assertThat(run.out().lines()).as(run.err()).isNotEmpty().isEqualTo(Weir.expectedRows(script));
    }
  }
}

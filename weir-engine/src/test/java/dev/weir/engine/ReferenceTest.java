package dev.weir.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.catalyst.calls.BuiltIn;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Declaration;
import dev.weir.engine.functions.BuiltIns;
import dev.weir.lang.options.OptionSet;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The reference pages are made from the declarations. {@code -Dreference=write} renews them. */
class ReferenceTest {
  private final Catalog catalog = Catalog.load();

  @Test
  void formats() throws IOException {
    compare(
        "formats",
        "# Formats\n\nEach format also takes the options that it hands on, unread, to Spark or another library.\n\n## To load\n\n"
            + sections(catalog.sources().all(), each -> "")
            + "\n## To save\n\n"
            + sections(catalog.sinks().all(), each -> ""));
  }

  @Test
  void operators() throws IOException {
    compare(
        "operators",
        "# Operators\n\n## For `train` and `run`\n\n"
            + sections(
                catalog.transforms().all(), each -> "\n```byzer\n" + each.example() + "```\n")
            + "\n## For `register` alone\n\n"
            + sections(
                catalog.functionSources().all().stream()
                    .filter(each -> !catalog.transforms().reserves(each.name()))
                    .toList(),
                each -> ""));
  }

  @Test
  void commands() throws IOException {
    compare(
        "commands",
        "# Commands\n\n"
            + table(
                List.of("Command", "Arguments", "Does"),
                catalog.commands().all().stream()
                    .map(command ->
                        List.of(
                            names(command).map(name -> "`!" + name + "`").collect(joining(", ")),
                            command.usage().isEmpty()
                                ? ""
                                : "`" + command.usage().replace(" | ", "`<br>`") + "`",
                            plain(command.description())))));
  }

  @Test
  void functions() throws IOException {
    compare(
        "functions",
        "# Built-in functions\n\nAll of Spark's, and these. Indexes start at 0, and a null argument gives null.\n\n"
            + table(
                List.of("Function", "Gives"),
                BuiltIns.all().stream()
                    .sorted(Comparator.comparing(BuiltIn::name, String.CASE_INSENSITIVE_ORDER))
                    .map(function ->
                        List.of("`" + function.call() + "`", plain(function.gives())))));
  }

  private static Stream<String> names(Declaration declaration) {
    return Stream.concat(Stream.of(declaration.name()), declaration.aliases().stream());
  }

  private static <T extends Declaration> String sections(List<T> all, Function<T, String> more) {
    return all.stream()
        .map(each ->
            "### %s\n\n%s\n%s%s"
                .formatted(
                    names(each).map(name -> "`" + name + "`").collect(joining(", ")),
                    plain(each.description()),
                    options(each.options()),
                    more.apply(each)))
        .collect(joining("\n"));
  }

  private static String options(OptionSet options) {
    String declared =
        options.declared().isEmpty()
            ? ""
            : "\n"
                + table(
                    List.of("Option", "Takes", "Meaning"),
                    options.declared().stream()
                        .map(option ->
                            List.of(
                                "`" + option.name() + "`",
                                plain(option.values()),
                                plain(option.description()))));
    String handedOn =
        Stream.concat(
                options.foreign().get().stream(),
                options.prefixes().stream().map(prefix -> prefix + "*"))
            .filter(name ->
                options.declared().stream()
                    .noneMatch(option -> option.name().equalsIgnoreCase(name)))
            .sorted(String.CASE_INSENSITIVE_ORDER)
            .map(name -> "`" + name + "`")
            .collect(joining(", "));
    return declared + (handedOn.isEmpty() ? "" : "\nAlso: " + handedOn + ".\n");
  }

  private static String plain(String text) {
    return text.replaceAll("[<*$`]|(?<!\\w)_|_(?![a-zA-Z0-9])", "\\\\$0");
  }

  private static String table(List<String> titles, Stream<List<String>> rows) {
    Function<List<String>, String> line =
        cells ->
            cells.stream()
                .map(cell -> cell.replace("|", "\\|"))
                .collect(joining(" | ", "| ", " |\n"));
    return line.apply(titles)
        + "|---".repeat(titles.size())
        + "|\n"
        + rows.map(line).collect(joining());
  }

  private static void compare(String name, String text) throws IOException {
    Path page = Path.of("../docs/reference", name + ".md");
    String wanted =
        "<!-- Made from the declarations by ReferenceTest; change those, not this page. -->\n"
            + text;
    if ("write".equals(System.getProperty("reference"))) {
      Files.createDirectories(page.getParent());
      Files.writeString(page, wanted);
    }
    assertThat(page)
        .as("add -Dreference=write to renew this page")
        .content(StandardCharsets.UTF_8)
        .isEqualTo(wanted);
  }
}

package dev.weir.lang.template;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringEscapeUtils;

/** Fills the <code>{}</code> placeholders of a text from a list of arguments. */
final class Placeholders {
  /** After a class of characters, as in "\d{4}", the braces belong to a regular expression. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?!(?<=\\\\[dDsSwW]|])\\{\\d+})\\{(?:(?<index>\\d{1,4})(?::(?<fallback>[^{}]*))?|-1:next\\((?<word>[^,{}]*),(?<otherwise>[^{}]*)\\)|(?<all>:all))?}");

  /**
   * One placeholder's place and value.
   *
   * @param uses tells whether the value depends on the argument of an index
   */
  record Filling(int start, int end, String value, IntPredicate uses) {}

  private final List<String> arguments;
  private int nextInTurn;

  private Placeholders(List<String> arguments) {
    this.arguments = arguments;
  }

  static List<Filling> find(String text, List<String> arguments) {
    Placeholders placeholders = new Placeholders(arguments);
    List<Filling> fillings = new ArrayList<>();
    Matcher placeholder = PLACEHOLDER.matcher(text);
    while (placeholder.find()) {
      fillings.add(placeholders.filling(placeholder));
    }
    return fillings;
  }

  static String fill(String text, List<String> arguments) {
    StringBuilder filled = new StringBuilder();
    int from = 0;
    for (Filling filling : find(text, arguments)) {
      filled.append(text, from, filling.start()).append(filling.value());
      from = filling.end();
    }
    return filled.append(text, from, text.length()).toString();
  }

  private Filling filling(Matcher placeholder) {
    if (placeholder.group("word") != null) {
      int next = arguments.indexOf(placeholder.group("word")) + 1;
      String value =
          next > 0 && next < arguments.size()
              ? arguments.get(next)
              : placeholder.group("otherwise");
      return new Filling(placeholder.start(), placeholder.end(), value, any -> true);
    }
    if (placeholder.group("all") != null) {
      String json =
          arguments.stream()
              .map(argument -> '"' + StringEscapeUtils.escapeJson(argument) + '"')
              .collect(joining(",", "[", "]"));
      return new Filling(placeholder.start(), placeholder.end(), json, any -> true);
    }
    String written = placeholder.group("index");
    int index = written == null ? nextInTurn++ : Integer.parseInt(written);
    String value = index < arguments.size() ? arguments.get(index) : fallback(placeholder);
    return new Filling(placeholder.start(), placeholder.end(), value, used -> used == index);
  }

  private static String fallback(Matcher placeholder) {
    String fallback = Objects.requireNonNullElse(placeholder.group("fallback"), "");
    return fallback.equals("uuid()") ? UUID.randomUUID().toString().replace("-", "") : fallback;
  }
}

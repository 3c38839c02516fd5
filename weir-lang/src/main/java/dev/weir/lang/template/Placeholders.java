package dev.weir.lang.template;

import static java.util.stream.Collectors.joining;

import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringEscapeUtils;

/** Fills the <code>{}</code> placeholders of a text from a list of arguments. */
final class Placeholders {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "\\{(?:(?<index>\\d{1,4})(?::(?<fallback>[^{}]*))?|-1:next\\((?<word>[^,{}]*),(?<otherwise>[^{}]*)\\)|(?<all>:all))?}");

  private Placeholders() {}

  static String fill(String text, List<String> arguments) {
    Iterator<String> inTurn = arguments.iterator();
    Matcher placeholder = PLACEHOLDER.matcher(text);
    StringBuilder filled = new StringBuilder();
    while (placeholder.find()) {
      placeholder.appendReplacement(
          filled, Matcher.quoteReplacement(value(placeholder, arguments, inTurn)));
    }
    return placeholder.appendTail(filled).toString();
  }

  private static String value(
      Matcher placeholder, List<String> arguments, Iterator<String> inTurn) {
    if (placeholder.group("index") != null) {
      int index = Integer.parseInt(placeholder.group("index"));
      String fallback = Objects.requireNonNullElse(placeholder.group("fallback"), "");
      if (index < arguments.size()) {
        return arguments.get(index);
      }
      return fallback.equals("uuid()") ? UUID.randomUUID().toString().replace("-", "") : fallback;
    }
    if (placeholder.group("word") != null) {
      int next = arguments.indexOf(placeholder.group("word")) + 1;
      return next > 0 && next < arguments.size()
          ? arguments.get(next)
          : placeholder.group("otherwise");
    }
    if (placeholder.group("all") != null) {
      return arguments.stream()
          .map(argument -> '"' + StringEscapeUtils.escapeJson(argument) + '"')
          .collect(joining(",", "[", "]"));
    }
    return inTurn.hasNext() ? inTurn.next() : "";
  }
}

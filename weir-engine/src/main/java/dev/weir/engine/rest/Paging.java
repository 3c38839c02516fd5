package dev.weir.engine.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.InvalidJsonException;
import com.jayway.jsonpath.InvalidPathException;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.JacksonJsonNodeJsonProvider;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.http.Answer;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the URL of the next page in the last one. */
final class Paging {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d{1,3})}");
  private static final Pattern COUNTING =
      Pattern.compile(
          "auto-?increment:\\s*(-?\\d+)|offset:\\s*(-?\\d+)\\s*,\\s*(-?\\d+)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern STOPPING =
      Pattern.compile("(?i)(size-?zero|not-?exists):(.+)|equals:(.+?),(?![^\\[]*])(.*)");

  /** What fills the placeholders, given the number of pages so far and the last of them. */
  private interface Values {
    List<String> after(int pages, Page last);
  }

  static final Option<Rendered> NEXT =
      Option.text(
          "config.page.next", "The URL of the next page, with {0}, {1} and so on for its values.");
  private static final Option<Values> VALUES =
      Option.parsed(
          "config.page.values",
          "What fills them. Paging ends where a path finds nothing.",
          "JSON paths with commas between them, auto-increment:START or offset:START,STEP",
          Paging::values);
  private static final Option<Predicate<Page>> STOP =
      Option.parsed(
          "config.page.stop",
          "What makes a page the last.",
          "sizeZero:PATH, notExists:PATH or equals:PATH,VALUE",
          Paging::stop);
  static final List<Option<?>> OPTIONS = List.of(NEXT, VALUES, STOP);

  private final Rendered template;
  private final Values values;
  private final Predicate<Page> isLast;
  private final URI first;
  private final Caller caller;

  Paging(Invocation invocation, URI first) {
    this.template = invocation.required(NEXT);
    this.values = invocation.required(VALUES);
    this.isLast = invocation.options().find(STOP).orElse(page -> false);
    this.first = first;
    this.caller = invocation.caller();
  }

  /** Returns the server that the later pages come from. */
  String origin() {
    Matcher server = Pattern.compile("(?i)\\s*https?://[^/?#{]+").matcher(template.text());
    return Urls.origin(server.lookingAt() ? Urls.parse(server.group()) : first);
  }

  Optional<URI> after(int pages, Answer answer) {
    try {
      Page last = new Page(answer);
      List<String> found = isLast.test(last) ? List.of("") : values.after(pages, last);
      if (pages == 1 && found.contains("") && last.missing != null) {
        caller.notice(
            "the first page has no %s, so it is taken for the only one"
                .formatted(last.missing.getPath()));
      }
      return found.contains("") ? Optional.empty() : Optional.of(filled(found));
    } catch (InvalidJsonException malformed) {
      throw new ScriptException(
          template.position(), "page %d is not JSON, so it cannot name the next".formatted(pages));
    }
  }

  private URI filled(List<String> found) {
    String written = template.text().strip();
    int query = written.indexOf('?');
    String text =
        PLACEHOLDER
            .matcher(written)
            .replaceAll(place -> {
              int index = Integer.parseInt(place.group(1));
              if (index >= found.size()) {
                throw new ScriptException(
                    template.position(), VALUES.name() + " gives no value for " + place.group());
              }
              // Before the query, a value may be a whole link.
              return Matcher.quoteReplacement(
                  query >= 0 && place.start() > query
                      ? Urls.encode(found.get(index))
                      : found.get(index));
            });
    URI next = Urls.parse(text.startsWith("/") ? Urls.origin(first) + text : text);
    if (!Urls.origin(next).equals(origin())) {
      throw new ScriptException(
          template.position(),
          "the next page is on %s, which would be sent the headers for %s"
              .formatted(Urls.origin(next), origin()));
    }
    return next;
  }

  private static Values values(String text) {
    Matcher counting = COUNTING.matcher(text.strip());
    if (counting.matches()) {
      long start = Long.parseLong(counting.group(counting.group(1) == null ? 2 : 1));
      long step = counting.group(1) == null ? Long.parseLong(counting.group(3)) : 1;
      return (pages, last) -> List.of(Long.toString(start + pages * step));
    }
    List<JsonPath> paths =
        Splitter.onPattern(",(?=\\s*\\$)").splitToStream(text).map(Paging::path).toList();
    return (pages, last) -> paths.stream().map(last::textAt).toList();
  }

  private static Predicate<Page> stop(String text) {
    Matcher rule = STOPPING.matcher(text.strip());
    Preconditions.checkArgument(rule.matches());
    if (rule.group(1) == null) {
      JsonPath path = path(rule.group(3));
      return page -> page.textAt(path).equals(rule.group(4).strip());
    }
    JsonPath path = path(rule.group(2));
    return rule.group(1).toLowerCase(Locale.ROOT).startsWith("size")
        ? page ->
            page.at(path).filter(found -> !found.isEmpty() || !found.asText().isEmpty()).isEmpty()
        : page -> page.at(path).isEmpty();
  }

  private static JsonPath path(String text) {
    Preconditions.checkArgument(text.strip().startsWith("$"));
    try {
      return JsonPath.compile(text.strip());
    } catch (InvalidPathException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }

  /** An answer, which is parsed only if a path looks into it. */
  private static final class Page {
    private final Configuration json =
        Configuration.builder()
            .jsonProvider(
                new JacksonJsonNodeJsonProvider(
                    new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)))
            .build();
    private final Supplier<Object> document;
    private @Nullable JsonPath missing;

    Page(Answer answer) {
      document =
          Suppliers.memoize(() -> json.jsonProvider().parse(new String(answer.content(), UTF_8)));
    }

    Optional<JsonNode> at(JsonPath path) {
      try {
        Object found = path.read(document.get(), json);
        JsonNode node =
            found instanceof JsonNode tree ? tree : new ObjectMapper().valueToTree(found);
        return Optional.ofNullable(node).filter(value -> !value.isNull());
      } catch (PathNotFoundException absent) {
        missing = path;
        return Optional.empty();
      }
    }

    /** A path that may find many, such as that of the last item's id, gives the last of them. */
    String textAt(JsonPath path) {
      return at(path)
          .map(found -> (found.isArray() ? found.path(found.size() - 1) : found).asText(""))
          .orElse("");
    }
  }
}

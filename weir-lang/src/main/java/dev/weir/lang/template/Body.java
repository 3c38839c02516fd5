package dev.weir.lang.template;

import dev.weir.lang.syntax.Script;
import dev.weir.lang.text.CallSite;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The statements of a macro or of {@code !runScript}, as text to parse. Arguments and data stand in
 * it as references to {@code values}, so that they are never scanned and cannot end a statement.
 */
public record Body(Source source, Map<String, Text> values) {
  /** Data that may stand for a keyword, and can do no harm wherever it stands. */
  private static final Pattern WORD = Pattern.compile("\\w*");

  /** Returns text that has no placeholders. */
  public static Body of(Span written, CallSite site) {
    Rendered text = new Rendered.Builder(written.position()).written(written).build();
    return new Body(Source.madeFrom(text, site), Map.of());
  }

  /** Fills a macro's placeholders. Returns empty if its text is not known yet. */
  public static Optional<Body> ofMacro(
      Rendered name, List<Argument> arguments, Renderer renderer, CallSite site) {
    Optional<Text.Definition> definition = renderer.variable(name).asMacro();
    if (definition.isPresent()) {
      return Optional.of(fill(definition.get(), arguments, site));
    }
    return Optional.of(renderer.variableAsData(name))
        .filter(Rendered::isKnown)
        .map(text -> new Text.Definition(Source.madeFrom(text, site).whole(), Map.of()))
        .map(computed -> fill(computed, arguments, site));
  }

  private static Body fill(Text.Definition macro, List<Argument> arguments, CallSite site) {
    Span written = macro.written();
    String text = written.text();
    Writer out = new Writer(written.position(), macro.bound(), Mentions.in(text)::contains);
    int from = 0;
    for (Placeholders.Filling filling :
        Placeholders.find(text, arguments.stream().map(each -> each.text().text()).toList())) {
      // A backslash would escape the reference, so it becomes part of the value.
      int start = filling.start();
      while (start > from && text.charAt(start - 1) == '\\') {
        start--;
      }
      List<Argument> used =
          IntStream.range(0, arguments.size())
              .filter(filling.uses())
              .mapToObj(arguments::get)
              .toList();
      out.written(written.part(from, start))
          .value(Argument.madeFrom(text.substring(start, filling.start()) + filling.value(), used));
      from = filling.end();
    }
    return out.written(written.part(from, text.length())).toBody(site);
  }

  /** Which variables {@link #expanded} fills in at once, and not in their statement's turn. */
  public enum Filled {
    AT_STATEMENT_STARTS,
    ALL
  }

  /**
   * Runs the template of the whole text, for a body whose statements are made by directives or come
   * from variables. Returns empty if the outcome is not known yet.
   */
  public Optional<Body> expanded(Filled filled, Renderer renderer, CallSite site) {
    Writer out = new Writer(source.at(0), values, Mentions.in(source.content())::contains);
    for (Piece piece : renderer.directivesOfScript(source.whole())) {
      List<Piece> parts =
          piece instanceof Piece.Unresolved waiting
                  && (filled == Filled.ALL || out.isBetweenStatements())
              ? renderer.pieces(waiting.reference().span())
              : List.of(piece);
      if (parts.contains(new Piece.Unknown())) {
        return Optional.empty();
      }
      parts.forEach(out::add);
    }
    return Optional.of(out.toBody(site));
  }

  private static final class Writer {
    private final Rendered.Builder text;
    private final Map<String, Text> values;
    private final StringBuilder soFar = new StringBuilder();
    private final Predicate<String> isTaken;
    private Position latest;
    private int count;

    Writer(Position start, Map<String, Text> values, Predicate<String> isTaken) {
      this.isTaken = isTaken;
      this.text = new Rendered.Builder(start);
      this.values = new HashMap<>(values);
      this.latest = start;
    }

    Writer written(Span span) {
      text.written(span);
      soFar.append(span.text());
      latest = span.source().at(span.end());
      return this;
    }

    void value(Text value) {
      String name;
      do {
        name = "__value" + ++count;
      } while (values.containsKey(name) || isTaken.test(name));
      values.put(name, value);
      computed("${" + name + "}");
    }

    boolean isBetweenStatements() {
      return Script.endsBetweenStatements(soFar);
    }

    void add(Piece piece) {
      if (piece instanceof Piece.Written written) {
        written(written.span());
      } else if (piece instanceof Piece.Unresolved unresolved) {
        written(unresolved.reference().span());
      } else if (piece instanceof Piece.Broken broken) {
        written(broken.span());
      } else if (piece instanceof Piece.Data data) {
        data(data.text());
      } else if (piece instanceof Piece.Hidden marker) {
        // Once it is script text, nothing would keep it out of a query.
        throw Assembly.inQuery(marker, latest);
      }
    }

    /** Data is script text only where a statement starts. */
    private void data(String data) {
      boolean isLoneWord =
          WORD.matcher(data).matches()
              && !soFar.isEmpty()
              && Character.isWhitespace(soFar.charAt(soFar.length() - 1));
      if (isLoneWord || isBetweenStatements()) {
        computed(data);
      } else {
        value(Text.ofData(data));
      }
    }

    private void computed(String part) {
      text.computed(part, latest);
      soFar.append(part);
    }

    Body toBody(CallSite site) {
      return new Body(Source.madeFrom(text.build(), site), Map.copyOf(values));
    }
  }
}

package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A reading position in a template, shared by its two parsers. */
final class Cursor {
  private static final int DEEPEST_NESTING = 100;

  private final Source source;
  private final String text;
  private final int end;
  private int at;
  private int depth;

  Cursor(Span span) {
    this.source = span.source();
    this.text = source.content();
    this.at = span.start();
    this.end = span.end();
  }

  int offset() {
    return at;
  }

  void moveTo(int offset) {
    at = offset;
  }

  boolean atEnd() {
    return at >= end;
  }

  /** Returns the character this far ahead, or zero past the end. */
  char peek(int ahead) {
    return at + ahead < end ? text.charAt(at + ahead) : 0;
  }

  boolean startsWith(String prefix) {
    return at + prefix.length() <= end && text.startsWith(prefix, at);
  }

  boolean match(String prefix) {
    boolean matches = startsWith(prefix);
    if (matches) {
      at += prefix.length();
    }
    return matches;
  }

  /** Consumes and returns what the pattern matches here. */
  Optional<MatchResult> match(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, end);
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    at = matcher.end();
    return Optional.of(matcher);
  }

  /** Consumes the text up to and including {@code closer}, and returns what lies before it. */
  Span upTo(String closer) {
    int start = at;
    while (!startsWith(closer)) {
      if (atEnd()) {
        throw new ScriptException(
            source.at(start), "expected a closing " + closer + " in this template");
      }
      at++;
    }
    Span inside = since(start);
    at += closer.length();
    return inside;
  }

  void expect(String symbol) {
    skipBlanks();
    if (!match(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  void skipBlanks() {
    while (Character.isWhitespace(peek(0))) {
      at++;
    }
  }

  <T> T nested(Supplier<T> parser) {
    try {
      if (++depth > DEEPEST_NESTING) {
        throw new ScriptException(
            source.at(at),
            "this template is nested past the limit of " + DEEPEST_NESTING + " levels");
      }
      return parser.get();
    } finally {
      depth--;
    }
  }

  Span since(int start) {
    return source.span(start, at);
  }

  ScriptException expected(String what) {
    return new ScriptException(
        source.at(at),
        "expected " + what + " in this template",
        "text between #[[ and ]]# is left as it is");
  }
}

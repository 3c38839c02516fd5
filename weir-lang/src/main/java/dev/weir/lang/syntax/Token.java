package dev.weir.lang.syntax;

import dev.weir.lang.text.Span;
import org.apache.commons.lang3.StringUtils;

/**
 * A word, quoted text or single symbol.
 *
 * @param span all of it
 * @param content the same without its quotes
 */
record Token(Kind kind, Span span, Span content) {
  enum Kind {
    WORD,
    STRING,
    BACKQUOTED,
    SYMBOL,
    END
  }

  boolean isKeyword(String keyword) {
    return kind == Kind.WORD && span.text().equalsIgnoreCase(keyword);
  }

  boolean isSymbol(char symbol) {
    return kind == Kind.SYMBOL && span.source().content().charAt(span.start()) == symbol;
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.BACKQUOTED;
  }

  boolean endsStatement() {
    return kind == Kind.END || isSymbol(';');
  }

  String describe() {
    return kind == Kind.END
        ? "the end of the script"
        : "'" + StringUtils.abbreviate(span.text().lines().findFirst().orElse(""), 30) + "'";
  }
}

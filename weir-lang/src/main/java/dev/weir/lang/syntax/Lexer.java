package dev.weir.lang.syntax;

import static dev.weir.lang.text.SqlLexicon.UNCLOSED;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.SqlLexicon;

/** Cuts a script into tokens, one at a time, since SQL and the rest quote differently. */
final class Lexer {
  private static final String TRIPLE_QUOTE = "'''";

  private final Source source;
  private final String text;
  private int at;

  Lexer(Source source) {
    this.source = source;
    this.text = source.content();
  }

  Token next() {
    skipBlanks();
    return text.startsWith(TRIPLE_QUOTE, at) ? tripleQuoted() : nextInSql();
  }

  /** In SQL three quotes are just a string that begins with a quote. */
  Token nextInSql() {
    skipBlanks();
    int start = at;
    if (at == text.length()) {
      return token(Token.Kind.END, start, 0);
    }
    char first = text.charAt(at);
    if (SqlLexicon.isQuote(first)) {
      moveTo(SqlLexicon.endOfQuoted(text, at), start, "quote " + first);
      return token(first == '`' ? Token.Kind.BACKQUOTED : Token.Kind.STRING, start, 1);
    }
    skipWord();
    if (at > start) {
      return token(Token.Kind.WORD, start, 0);
    }
    at++;
    return token(Token.Kind.SYMBOL, start, 0);
  }

  private Token tripleQuoted() {
    int start = at;
    int close = text.indexOf(TRIPLE_QUOTE, start + TRIPLE_QUOTE.length());
    moveTo(close < 0 ? UNCLOSED : close + TRIPLE_QUOTE.length(), start, "quote " + TRIPLE_QUOTE);
    // The text itself may end in a quote.
    while (text.startsWith("'", at)) {
      at++;
    }
    return token(Token.Kind.STRING, start, TRIPLE_QUOTE.length());
  }

  private void skipWord() {
    while (at < text.length()) {
      int end =
          SqlLexicon.isNameCharacter(text.charAt(at))
              ? at + 1
              : SqlLexicon.endOfReference(text, at);
      if (end == at) {
        return;
      }
      at = end;
    }
  }

  private void skipBlanks() {
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at))) {
        at++;
      } else if (SqlLexicon.startsComment(text, at)) {
        moveTo(SqlLexicon.endOfComment(text, at), at, "comment /*");
      } else {
        return;
      }
    }
  }

  private void moveTo(int end, int start, String opener) {
    if (end == UNCLOSED) {
      at = text.length();
      throw new ScriptException(source.at(start), "unclosed " + opener);
    }
    at = end;
  }

  private Token token(Token.Kind kind, int start, int quoteLength) {
    return new Token(
        kind, source.span(start, at), source.span(start + quoteLength, at - quoteLength));
  }
}

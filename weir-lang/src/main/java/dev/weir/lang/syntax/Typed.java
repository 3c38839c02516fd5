package dev.weir.lang.syntax;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Source;
import java.util.ArrayList;
import java.util.List;

/** What can be said of a script that is still being typed. */
public final class Typed {
  /** What a stretch of the text is. */
  public enum Kind {
    WORD,
    STRING,
    QUOTED_NAME,
    SYMBOL,
    COMMENT
  }

  /** A stretch of the text, up to before its end. */
  public record Piece(Kind kind, int start, int end, String text) {}

  private final List<Piece> pieces = new ArrayList<>();
  private final String text;
  private boolean isOpen;

  public Typed(String text) {
    this.text = text;
    Lexer lexer = new Lexer(new Source("", text));
    int end = 0;
    try {
      while (true) {
        Token token = lexer.next();
        add(Kind.COMMENT, end, token.span().start());
        if (token.kind() == Token.Kind.END) {
          return;
        }
        end = token.span().start() + token.span().text().length();
        add(kindOf(token), token.span().start(), end);
      }
    } catch (ScriptException unclosed) {
      int start = unclosed.diagnostics().get(0).position().offset();
      add(Kind.COMMENT, end, start);
      add(
          text.startsWith("/*", start)
              ? Kind.COMMENT
              : text.startsWith("`", start) ? Kind.QUOTED_NAME : Kind.STRING,
          start,
          text.length());
      isOpen = true;
    }
  }

  private static Kind kindOf(Token token) {
    return switch (token.kind()) {
      case WORD -> Kind.WORD;
      case STRING -> Kind.STRING;
      case BACKQUOTED -> Kind.QUOTED_NAME;
      case SYMBOL, END -> Kind.SYMBOL;
    };
  }

  private void add(Kind kind, int start, int end) {
    if (!text.substring(start, end).isBlank()) {
      pieces.add(new Piece(kind, start, end, text.substring(start, end)));
    }
  }

  public List<Piece> pieces() {
    return pieces;
  }

  /** Tells whether it ends inside quotes or a block comment. */
  public boolean isOpen() {
    return isOpen;
  }

  /** Returns the words, strings and symbols after the last semicolon. */
  public List<String> lastStatement() {
    List<String> words = words();
    return words.subList(words.lastIndexOf(";") + 1, words.size());
  }

  public List<String> words() {
    return pieces.stream().filter(piece -> piece.kind != Kind.COMMENT).map(Piece::text).toList();
  }

  /** Tells whether every statement has its semicolon, and every {@code !if} its {@code !fi}. */
  public boolean isComplete() {
    List<String> words = words();
    int openBranches = 0;
    for (int index = 1; index < words.size(); index++) {
      if (words.get(index - 1).equals("!") && (index == 1 || words.get(index - 2).equals(";"))) {
        String command = words.get(index);
        openBranches +=
            command.equalsIgnoreCase("if") ? 1 : command.equalsIgnoreCase("fi") ? -1 : 0;
      }
    }
    return !isOpen && lastStatement().isEmpty() && openBranches <= 0;
  }
}

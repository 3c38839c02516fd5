package dev.weir.lang.syntax;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Source;
import java.util.List;
import java.util.stream.Stream;

/** A parsed script: the statements that are well formed, and the mistakes in the others. */
public record Script(Source source, List<Statement> statements, List<Diagnostic> syntaxErrors) {
  public static Script parse(Source source) {
    return new Parser(source).script();
  }

  /** Tells whether a new statement could start right after this text. */
  public static boolean endsBetweenStatements(CharSequence text) {
    int end = text.length();
    while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    if (end == 0 || text.charAt(end - 1) != ';') {
      return end == 0;
    }
    // That semicolon may lie in a string.
    Lexer lexer = new Lexer(new Source("", text.toString()));
    try {
      Token token = lexer.next();
      while (token.kind() != Token.Kind.END) {
        token = lexer.next();
      }
      return true;
    } catch (ScriptException unclosed) {
      return false;
    }
  }

  /** Returns the statements in order, with those in branches in place of each {@code !if}. */
  public Stream<Statement> allStatements() {
    return flat(statements);
  }

  private static Stream<Statement> flat(List<Statement> block) {
    return block.stream()
        .flatMap(statement ->
            statement instanceof Statement.Choice choice
                ? choice.branches().stream().flatMap(branch -> flat(branch.body()))
                : Stream.of(statement));
  }
}

package dev.weir.lang.syntax;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Source;
import java.util.List;

/** A parsed script: the statements that are well formed, and the mistakes in the others. */
public record Script(Source source, List<Statement> statements, List<Diagnostic> syntaxErrors) {
  public static Script parse(Source source) {
    return new Parser(source).script();
  }
}

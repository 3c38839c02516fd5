package dev.weir.lang.template;

import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a text as source code, where only a defined <code>${name}</code> is replaced and {@code #[[
 * ]]#} is unwrapped. Every other dollar or hash sign belongs to the code's own language.
 */
final class CodeTemplate {
  private static final Pattern SPECIAL =
      Pattern.compile(
          "#\\[\\[(?<literal>.*?)]]#|(?<escape>(?<!\\\\)\\\\)?(?<reference>\\$\\{(?<name>[\\p{L}_][\\p{L}\\p{N}_.-]*)})",
          Pattern.DOTALL);

  private CodeTemplate() {}

  static List<Piece> expand(Span code, Names names) {
    Source source = code.source();
    Pieces out = new Pieces(code.position());
    Matcher special = SPECIAL.matcher(source.content()).region(code.start(), code.end());
    Function<String, Span> group = name -> source.span(special.start(name), special.end(name));
    int from = code.start();
    while (special.find()) {
      out.add(new Piece.Written(source.span(from, special.start())));
      from = special.end();
      if (special.group("literal") != null) {
        out.add(new Piece.Written(group.apply("literal")));
      } else if (special.group("escape") != null) {
        out.add(new Piece.Written(group.apply("reference")));
      } else {
        Expr.Reference reference =
            new Expr.Reference(
                group.apply("reference"), group.apply("name"), List.of(), true, false);
        out.addAll(
            names
                .find(special.group("name"))
                .map(CodeTemplate::pieces)
                .orElse(List.of(new Piece.Unresolved(reference))));
      }
    }
    out.add(new Piece.Written(source.span(from, code.end())));
    return out.toList();
  }

  static List<Piece> pieces(Object value) {
    return value instanceof Text text ? text.asCode() : List.of(new Piece.Data(Values.text(value)));
  }
}

package dev.weir.lang.template;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Span;
import java.util.List;

/** A part of a parsed template. */
sealed interface Node {
  record Literal(Span span) implements Node {}

  /** A SQL comment, which becomes one blank. */
  record Comment() implements Node {}

  record Insert(Expr.Reference reference) implements Node {}

  /** A reference after a backslash, which {@code span} includes. */
  record Escaped(Span span, Expr.Reference reference) implements Node {}

  /** Something that starts like a reference and is none. */
  record Malformed(Span span, Diagnostic cause) implements Node {}

  record Assign(String name, Expr value) implements Node {}

  record If(Expr condition, List<Node> then, List<Node> otherwise) implements Node {}

  record ForEach(String name, Expr items, List<Node> body) implements Node {}
}

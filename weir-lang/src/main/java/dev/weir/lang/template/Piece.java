package dev.weir.lang.template;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Span;

/** A part of a {@link Text}. */
sealed interface Piece {
  /** Characters of the script. */
  record Written(Span span) implements Piece {}

  /** Characters from outside the script, or computed by it. */
  record Data(String text) implements Piece {}

  /** A braced reference to a variable that did not exist when the text was set. */
  record Unresolved(Expr.Reference reference) implements Piece {}

  /** A part that is no valid template, which matters only if the text is used as one. */
  record Broken(Span span, Diagnostic cause) implements Piece {}

  /** Stands for a value that a check cannot know. */
  record Unknown() implements Piece {}

  /** Marks a text that holds, or was computed from, a variable hidden from queries. */
  record Hidden(String variable) implements Piece {}
}

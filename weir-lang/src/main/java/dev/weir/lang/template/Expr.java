package dev.weir.lang.template;

import dev.weir.lang.text.Span;
import java.util.List;
import java.util.Optional;

/** An expression in a directive or in a method's arguments. */
sealed interface Expr {
  Span span();

  record Constant(Span span, Object value) implements Expr {}

  /** A double-quoted string, which is a template itself. */
  record Interpolated(Span span, List<Node> nodes) implements Expr {}

  record ListOf(Span span, List<Expr> items) implements Expr {}

  record Range(Span span, Expr first, Expr last) implements Expr {}

  record Not(Span span, Expr operand) implements Expr {}

  record Binary(Span span, String operator, Expr left, Expr right) implements Expr {}

  /** A method call or, with no {@code arguments}, a property. */
  record Member(Span name, Optional<List<Expr>> arguments) {}

  /** {@code $name}, {@code ${name}} or a quiet {@code $!name}, with the members that follow. */
  record Reference(Span span, Span name, List<Member> members, boolean braced, boolean quiet)
      implements Expr {
    int leadingProperties() {
      return (int) members.stream().takeWhile(member -> member.arguments().isEmpty()).count();
    }

    /** Returns the name together with this many of its properties. */
    String dottedName(int properties) {
      int end = (properties == 0 ? name : members.get(properties - 1).name()).end();
      return name.source().span(name.start(), end).text();
    }
  }
}

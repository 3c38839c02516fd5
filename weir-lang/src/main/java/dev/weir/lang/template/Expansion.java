package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs one parsed template, giving the pieces of its text. */
final class Expansion {
  private final Evaluator evaluator;
  private final Pieces out;
  private final Position position;

  private final boolean defers;

  private Expansion(Evaluator evaluator, Position position, boolean defers) {
    this.defers = defers;
    this.evaluator = evaluator;
    this.out = new Pieces(position);
    this.position = position;
  }

  static List<Piece> of(List<Node> nodes, Evaluator evaluator, Position position) {
    return new Expansion(evaluator, position, false).run(nodes);
  }

  /** Runs the directives, and leaves each reference to a script's variable unresolved. */
  static List<Piece> ofDirectives(List<Node> nodes, Evaluator evaluator, Position position) {
    return new Expansion(evaluator, position, true).run(nodes);
  }

  private List<Piece> run(List<Node> nodes) {
    expand(nodes);
    evaluator.hiddenVariableUsed().ifPresent(out::add);
    return out.toList();
  }

  private void expand(List<Node> nodes) {
    nodes.forEach(this::expand);
  }

  private void expand(Node node) {
    switch (node) {
      case Node.Literal literal -> out.add(new Piece.Written(literal.span()));
      case Node.Comment() -> out.add(new Piece.Data(" "));
      case Node.Insert insert -> insert(insert.reference());
      case Node.Escaped escaped -> {
        Expr.Reference reference = escaped.reference();
        boolean wasNeeded = reference.braced() || evaluator.isDefined(reference);
        out.add(new Piece.Written(wasNeeded ? reference.span() : escaped.span()));
      }
      case Node.Malformed malformed ->
          out.add(new Piece.Broken(malformed.span(), malformed.cause()));
      case Node.Assign assign -> evaluator.assign(assign.name(), evaluator.value(assign.value()));
      case Node.If choice -> choose(choice);
      case Node.ForEach loop -> repeat(loop);
    }
  }

  private boolean canWait(Expr.Reference reference) {
    Span span = reference.span();
    // Without braces, a name would run into whatever a directive puts after it.
    return (reference.braced() || !span.source().content().startsWith("#", span.end()))
        && Mentions.in(span.text()).stream().noneMatch(evaluator::isLocal);
  }

  private void insert(Expr.Reference reference) {
    if (defers && canWait(reference)) {
      out.add(new Piece.Unresolved(reference));
      return;
    }
    if (!evaluator.isDefined(reference)) {
      if (!reference.quiet()) {
        out.add(
            reference.braced()
                ? new Piece.Unresolved(reference)
                : new Piece.Written(reference.span()));
      }
      return;
    }
    try {
      Evaluator.Followed followed = evaluator.follow(reference);
      Object value = followed.value();
      if (value instanceof Text text) {
        out.addAll(text.asTemplate());
      } else {
        out.add(
            value instanceof Piece.Unknown unknown ? unknown : new Piece.Data(Values.text(value)));
      }
      out.add(new Piece.Written(followed.rest()));
    } catch (ScriptException mistake) {
      out.add(new Piece.Broken(reference.span(), mistake.diagnostics().get(0)));
    }
  }

  private void choose(Node.If choice) {
    if (evaluator.condition(choice.condition()) instanceof Boolean holds) {
      expand(holds ? choice.then() : choice.otherwise());
    } else {
      evaluator.speculate(() -> expand(choice.then()));
      evaluator.speculate(() -> expand(choice.otherwise()));
      out.add(new Piece.Unknown());
    }
  }

  private void repeat(Node.ForEach loop) {
    Object items = evaluator.value(loop.items());
    if (items instanceof Piece.Unknown unknown) {
      evaluator.speculate(() -> round(loop, unknown, 0, 1));
      out.add(unknown);
    } else if (items instanceof List<?> list) {
      for (int index = 0; index < list.size(); index++) {
        evaluator.countRound(position);
        round(loop, list.get(index), index, list.size());
      }
    } else {
      throw new ScriptException(
          loop.items().span().position(),
          "#foreach needs a list",
          "make one from text with $name.split(\",\")");
    }
  }

  private void round(Node.ForEach loop, Object item, int index, int count) {
    boolean hasNext = index + 1 < count;
    Map<String, Object> status =
        Map.of(
            "index",
            index,
            "count",
            index + 1,
            "hasNext",
            hasNext,
            "first",
            index == 0,
            "last",
            !hasNext);
    Map<String, Object> locals =
        new HashMap<>(
            Map.of("foreach", status, "velocityCount", index + 1, "velocityHasNext", hasNext));
    locals.put(loop.name(), item);
    evaluator.withLocals(locals, () -> expand(loop.body()));
  }
}

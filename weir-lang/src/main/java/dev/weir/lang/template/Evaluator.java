package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Computes the expressions of one template, and holds its {@code #set} variables. Anything computed
 * from an unknown value is {@link Piece.Unknown} too.
 */
final class Evaluator {
  private static final int MOST_ROUNDS = 1_000_000;
  private static final int MOST_ITEMS = 2 * MOST_ROUNDS;
  private static final Piece.Unknown UNKNOWN = new Piece.Unknown();

  /** A reference's value, and what follows it that turned out to be text, as in "$name.csv". */
  record Followed(Object value, Span rest) {}

  private final Names names;
  private final Function<String, Optional<Object>> lookup;
  private final Map<String, Object> locals = new HashMap<>();
  private Optional<Piece> hiddenVariableUsed = Optional.empty();
  private boolean speculating;
  private int rounds;
  private long itemsMade;

  Evaluator(Names names, Function<String, Optional<Object>> lookup) {
    this.names = names;
    this.lookup = lookup;
  }

  Optional<Piece> hiddenVariableUsed() {
    return hiddenVariableUsed;
  }

  boolean isLocal(String name) {
    return locals.containsKey(name);
  }

  void assign(String name, Object value) {
    locals.put(name, speculating ? UNKNOWN : value);
  }

  /** Walks a branch that may or may not be taken. */
  void speculate(Runnable branch) {
    boolean before = speculating;
    speculating = true;
    branch.run();
    speculating = before;
  }

  void withLocals(Map<String, Object> values, Runnable body) {
    Map<String, Object> hidden = new HashMap<>(locals);
    hidden.keySet().retainAll(values.keySet());
    locals.putAll(values);
    body.run();
    locals.keySet().removeAll(values.keySet());
    locals.putAll(hidden);
  }

  void countRound(Position position) {
    if (++rounds > MOST_ROUNDS) {
      throw tooManyRounds(position);
    }
  }

  /** Lists that hold each other grow far faster than the loop that makes them. */
  private void countItems(List<?> list, Position position) {
    for (Object item : list) {
      countMade(1, position);
      if (item instanceof List<?> inner) {
        countItems(inner, position);
      }
    }
  }

  private void countMade(long items, Position position) {
    itemsMade += items;
    if (itemsMade > MOST_ITEMS) {
      throw new ScriptException(
          position,
          String.format(
              Locale.ROOT, "this template's lists go past the limit of %,d items", MOST_ITEMS));
    }
  }

  private static ScriptException tooManyRounds(Position position) {
    return new ScriptException(
        position,
        String.format(
            Locale.ROOT, "this template loops past the limit of %,d rounds", MOST_ROUNDS));
  }

  boolean isDefined(Expr.Reference reference) {
    return head(reference).isPresent()
        || (reference.name().text().equals("template") && !reference.members().isEmpty());
  }

  private record Head(Object value, int membersUsed) {}

  /** A dotted name, such as a Spark setting's, is tried before its first part alone. */
  private Optional<Head> head(Expr.Reference reference) {
    for (int used = reference.braced() ? reference.leadingProperties() : 0; used >= 0; used--) {
      String name = reference.dottedName(used);
      Object value = locals.containsKey(name) ? locals.get(name) : lookup.apply(name).orElse(null);
      if (value != null) {
        return Optional.of(new Head(value, used));
      }
    }
    return Optional.empty();
  }

  static ScriptException undefined(Expr.Reference reference, Names names) {
    return undefined(
        reference.dottedName(reference.leadingProperties()), reference.span().position(), names);
  }

  static ScriptException undefined(String name, Position position, Names names) {
    return new ScriptException(
        position,
        "undefined variable '%s'%s".formatted(name, Suggestions.didYouMean(name, names.all())));
  }

  Followed follow(Expr.Reference reference) {
    Span whole = reference.span();
    List<Expr.Member> members = reference.members();
    Head head = head(reference).orElseGet(() -> new Head(templateCall(reference), 1));
    Object value = head.value();
    for (Expr.Member member : members.subList(head.membersUsed(), members.size())) {
      if (member.arguments().isEmpty()
          && !reference.braced()
          && (value instanceof Text || value instanceof String)) {
        return new Followed(value, whole.source().span(member.name().start() - 1, whole.end()));
      }
      Object receiver = plain(value, whole);
      List<Object> arguments = values(member.arguments().orElse(List.of()));
      value =
          receiver instanceof Piece.Unknown || arguments.contains(UNKNOWN)
              ? UNKNOWN
              : Methods.call(receiver, member.name(), arguments);
    }
    return new Followed(value, whole.source().span(whole.end(), whole.end()));
  }

  /** {@code ${template.get("name", arguments...)}} fills the placeholders of a variable. */
  private Object templateCall(Expr.Reference reference) {
    if (!isDefined(reference)) {
      throw undefined(reference, names);
    }
    Expr.Member call = reference.members().get(0);
    List<Object> arguments = values(call.arguments().orElse(List.of()));
    if (!call.name().text().equals("get") || arguments.isEmpty()) {
      throw new ScriptException(
          call.name().position(), "expected template.get(\"variable\", arguments...)");
    }
    if (arguments.contains(UNKNOWN)) {
      return UNKNOWN;
    }
    List<String> texts = arguments.stream().map(Values::text).toList();
    String name = texts.get(0);
    Object body =
        lookup.apply(name).orElseThrow(() -> undefined(name, call.name().position(), names));
    return plain(body, reference.span()) instanceof String text
        ? Placeholders.fill(text, texts.subList(1, texts.size()))
        : UNKNOWN;
  }

  /** Returns true, false or unknown. As in Velocity, whatever is defined and not false holds. */
  Object condition(Expr expression) {
    if (expression instanceof Expr.Reference reference && !isDefined(reference)) {
      return false;
    }
    Object value = value(expression);
    return value instanceof Boolean || value instanceof Piece.Unknown ? value : true;
  }

  private List<Object> values(List<Expr> expressions) {
    return expressions.stream().map(this::value).toList();
  }

  Object value(Expr expression) {
    return switch (expression) {
      case Expr.Constant constant -> constant.value();
      case Expr.Interpolated string ->
          text(Expansion.of(string.nodes(), this, string.span().position()), string.span());
      case Expr.ListOf list -> {
        List<Object> items = values(list.items());
        countItems(items, list.span().position());
        yield items.contains(UNKNOWN) ? UNKNOWN : items;
      }
      case Expr.Range range -> range(range);
      case Expr.Not not ->
          condition(not.operand()) instanceof Boolean holds ? (Object) !holds : UNKNOWN;
      case Expr.Binary binary -> binary(binary);
      case Expr.Reference reference -> referenced(reference);
    };
  }

  private Object referenced(Expr.Reference reference) {
    if (reference.quiet() && !isDefined(reference)) {
      return "";
    }
    Followed followed = follow(reference);
    if (!followed.rest().text().isEmpty()) {
      throw new ScriptException(
          followed.rest().position(),
          "text has no property '" + followed.rest().text().substring(1) + "'");
    }
    return plain(followed.value(), reference.span());
  }

  private Object range(Expr.Range range) {
    List<Object> ends = values(List.of(range.first(), range.last()));
    if (ends.contains(UNKNOWN)) {
      return UNKNOWN;
    }
    long first = Values.number(ends.get(0), range.span()).longValue();
    long last = Values.number(ends.get(1), range.span()).longValue();
    if (Math.abs((double) last - (double) first) > MOST_ROUNDS) {
      throw tooManyRounds(range.span().position());
    }
    countMade(Math.abs(last - first), range.span().position());
    return LongStream.rangeClosed(0, Math.abs(last - first))
        .mapToObj(step -> first <= last ? first + step : first - step)
        .toList();
  }

  private Object binary(Expr.Binary binary) {
    if (binary.operator().equals("&&") || binary.operator().equals("||")) {
      Boolean decisive = binary.operator().equals("||");
      Object left = condition(binary.left());
      if (left.equals(decisive)) {
        return decisive;
      }
      Object right = condition(binary.right());
      return left instanceof Boolean || right.equals(decisive) ? right : UNKNOWN;
    }
    List<Object> operands = values(List.of(binary.left(), binary.right()));
    return operands.contains(UNKNOWN)
        ? UNKNOWN
        : Values.apply(binary, operands.get(0), operands.get(1));
  }

  /** Turns a variable's {@link Text} into a string, and leaves other values as they are. */
  private Object plain(Object value, Span use) {
    return value instanceof Text text ? text(text.asTemplate(), use) : value;
  }

  private Object text(List<Piece> pieces, Span use) {
    Assembly assembly = new Assembly(names, use.position()).addTemplate(pieces);
    hiddenVariableUsed = hiddenVariableUsed.or(assembly::hidden);
    Rendered text = assembly.strict();
    return text.isKnown() ? text.text() : UNKNOWN;
  }
}

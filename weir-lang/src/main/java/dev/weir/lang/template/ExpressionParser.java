package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Span;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses references, and the expressions in directives and arguments. */
final class ExpressionParser {
  private static final Pattern REFERENCE_START = Pattern.compile("\\$(!?)(\\{?)(?=[\\p{L}_])");
  private static final Pattern BRACED_NAME = Pattern.compile("[\\p{L}\\p{N}_-]+");
  private static final Pattern BARE_NAME = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d+)?");
  private static final Pattern BOOLEAN = Pattern.compile("(true|false)\\b");
  private static final Pattern NOT = Pattern.compile("!|not\\b");

  /** From the loosest binding to the tightest. */
  private static final List<Pattern> OPERATORS =
      Stream.of(
              "\\|\\||or\\b",
              "&&|and\\b",
              "==|!=|(eq|ne)\\b",
              "[<>]=?|[lg][te]\\b",
              "[+-]",
              "[*/%]")
          .map(Pattern::compile)
          .toList();

  private static final Map<String, String> SYMBOLS =
      Map.of(
          "or", "||", "and", "&&", "eq", "==", "ne", "!=", "lt", "<", "le", "<=", "gt", ">", "ge",
          ">=");

  /** Each is a level of the tree, which is evaluated by recursion. */
  private static final int MOST_OPERATORS = 500;

  private final Cursor cursor;
  private int openExpressions;
  private int operators;

  ExpressionParser(Cursor cursor) {
    this.cursor = cursor;
  }

  /** Parses the reference at the cursor, or returns empty if this dollar sign starts none. */
  Optional<Expr.Reference> referenceInText() {
    int start = cursor.offset();
    MatchResult opening = cursor.match(REFERENCE_START).orElse(null);
    if (opening == null) {
      return Optional.empty();
    }
    boolean braced = !opening.group(2).isEmpty();
    Pattern names = braced ? BRACED_NAME : BARE_NAME;
    int nameStart = cursor.offset();
    if (cursor.match(names).isEmpty()) {
      cursor.moveTo(start);
      return Optional.empty();
    }
    Span name = cursor.since(nameStart);
    List<Expr.Member> members = members(names, braced);
    if (braced && !cursor.match("}")) {
      throw cursor.expected("'}' to close the reference");
    }
    return Optional.of(
        new Expr.Reference(
            cursor.since(start), name, members, braced, !opening.group(1).isEmpty()));
  }

  private List<Expr.Member> members(Pattern names, boolean braced) {
    List<Expr.Member> members = new ArrayList<>();
    int end = cursor.offset();
    try {
      while (cursor.match(".") && cursor.match(names).isPresent()) {
        Span name = cursor.since(end + 1);
        members.add(
            new Expr.Member(name, cursor.match("(") ? Optional.of(items(")")) : Optional.empty()));
        end = cursor.offset();
      }
    } catch (ScriptException malformedCall) {
      // Without braces, what is no call is ordinary text.
      if (braced) {
        throw malformedCall;
      }
    }
    cursor.moveTo(end);
    return List.copyOf(members);
  }

  Expr expression() {
    if (openExpressions++ == 0) {
      operators = 0;
    }
    try {
      return cursor.nested(() -> binary(0));
    } finally {
      openExpressions--;
    }
  }

  private Expr binary(int level) {
    if (level == OPERATORS.size()) {
      return operand();
    }
    Expr left = binary(level + 1);
    while (true) {
      cursor.skipBlanks();
      int start = cursor.offset();
      if (cursor.match(OPERATORS.get(level)).isEmpty()) {
        return left;
      }
      Span operator = cursor.since(start);
      if (++operators > MOST_OPERATORS) {
        throw new ScriptException(
            operator.position(),
            "this expression goes past the limit of " + MOST_OPERATORS + " operators");
      }
      left =
          new Expr.Binary(
              operator,
              SYMBOLS.getOrDefault(operator.text(), operator.text()),
              left,
              binary(level + 1));
    }
  }

  private Expr operand() {
    cursor.skipBlanks();
    int start = cursor.offset();
    if (cursor.match(NOT).isPresent()) {
      return new Expr.Not(cursor.since(start), cursor.nested(this::operand));
    }
    if (cursor.match("(")) {
      Expr inner = expression();
      cursor.expect(")");
      return inner;
    }
    if (cursor.match("[")) {
      return listOrRange(start);
    }
    if (cursor.match("'")) {
      Span text = cursor.upTo("'");
      return new Expr.Constant(text, text.text());
    }
    if (cursor.match("\"")) {
      Span text = cursor.upTo("\"");
      return new Expr.Interpolated(text, TemplateParser.parse(text));
    }
    if (cursor.match(NUMBER).isPresent()) {
      return new Expr.Constant(cursor.since(start), new BigDecimal(cursor.since(start).text()));
    }
    if (cursor.match(BOOLEAN).isPresent()) {
      return new Expr.Constant(cursor.since(start), Boolean.valueOf(cursor.since(start).text()));
    }
    return referenceInText().orElseThrow(() -> cursor.expected("a value"));
  }

  private Expr listOrRange(int start) {
    cursor.skipBlanks();
    if (cursor.match("]")) {
      return new Expr.ListOf(cursor.since(start), List.of());
    }
    Expr first = expression();
    if (cursor.match("..")) {
      Expr last = expression();
      cursor.expect("]");
      return new Expr.Range(cursor.since(start), first, last);
    }
    List<Expr> items = itemsAfter(first, "]");
    return new Expr.ListOf(cursor.since(start), items);
  }

  private List<Expr> items(String closer) {
    cursor.skipBlanks();
    return cursor.match(closer) ? List.of() : itemsAfter(expression(), closer);
  }

  private List<Expr> itemsAfter(Expr first, String closer) {
    List<Expr> items = new ArrayList<>(List.of(first));
    while (cursor.match(",")) {
      items.add(expression());
    }
    cursor.expect(closer);
    return List.copyOf(items);
  }
}

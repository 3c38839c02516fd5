package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Span;
import dev.weir.lang.text.SqlLexicon;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Parses the text and directives of a template. */
final class TemplateParser {
  private static final Pattern OPENER =
      Pattern.compile("#(?:(set|if|foreach)|\\{(set|if|foreach)})\\s*\\(");
  private static final Pattern CLOSER =
      Pattern.compile("#(?:(elseif|else|end)(?![\\w-])|\\{(elseif|else|end)})");
  private static final Pattern VARIABLE =
      Pattern.compile("\\s*\\$\\{?([\\p{L}_][\\p{L}\\p{N}_]*)}?");
  private static final Pattern REST_OF_LINE = Pattern.compile("[ \\t]*\\n");

  private final Span span;
  private final Cursor cursor;
  private final ExpressionParser expressions;
  private final BitSet comments;
  private String closedBy = "";

  private TemplateParser(Span span, BitSet comments) {
    this.span = span;
    this.cursor = new Cursor(span);
    this.expressions = new ExpressionParser(cursor);
    this.comments = comments;
  }

  static List<Node> parse(Span span) {
    return new TemplateParser(span, new BitSet()).nodes(false);
  }

  /** Parses SQL, whose comments are left out. */
  static List<Node> parseSql(Span span) {
    BitSet comments = SqlLexicon.comments(span.source().content(), span.start(), span.end());
    return new TemplateParser(span, comments).nodes(false);
  }

  private List<Node> nodes(boolean inBlock) {
    List<Node> nodes = new ArrayList<>();
    int literalStart = cursor.offset();
    String closer = "";
    while (!cursor.atEnd() && closer.isEmpty()) {
      Span literal = cursor.since(literalStart);
      // Outside a block, "#end" is just text, such as a link's anchor.
      closer = inBlock && cursor.peek(0) == '#' ? directive(CLOSER) : "";
      Optional<Node> node = closer.isEmpty() ? special() : Optional.empty();
      if (node.isPresent() || !closer.isEmpty()) {
        nodes.add(new Node.Literal(literal));
        node.ifPresent(nodes::add);
        literalStart = cursor.offset();
      } else {
        // A backslash that is itself escaped does not escape a reference.
        cursor.moveTo(cursor.offset() + (cursor.startsWith("\\\\") ? 2 : 1));
      }
    }
    nodes.add(new Node.Literal(cursor.since(literalStart)));
    closedBy = closer;
    return nodes;
  }

  private Optional<Node> special() {
    int start = cursor.offset();
    if (comments.get(start - span.start())) {
      cursor.moveTo(span.start() + comments.nextClearBit(start - span.start()));
      return Optional.of(new Node.Comment());
    }
    return switch (cursor.peek(0)) {
      case '$' -> reference();
      case '\\' -> escaped();
      case '#' -> directive();
      default -> Optional.empty();
    };
  }

  private Optional<Node> reference() {
    int start = cursor.offset();
    try {
      return expressions.referenceInText().map(Node.Insert::new);
    } catch (ScriptException mistake) {
      cursor.moveTo(start + 1);
      return Optional.of(new Node.Malformed(cursor.since(start), mistake.diagnostics().get(0)));
    }
  }

  private Optional<Node> escaped() {
    int start = cursor.offset();
    cursor.moveTo(start + 1);
    if (cursor.peek(0) == '$') {
      Node after = reference().orElse(null);
      if (after instanceof Node.Insert insert) {
        return Optional.of(new Node.Escaped(cursor.since(start), insert.reference()));
      }
      if (after != null) {
        return Optional.of(new Node.Literal(cursor.since(start)));
      }
    }
    cursor.moveTo(start);
    return Optional.empty();
  }

  private Optional<Node> directive() {
    Position start = cursor.since(cursor.offset()).position();
    if (cursor.match("#[[")) {
      return Optional.of(new Node.Literal(cursor.upTo("]]#")));
    }
    return switch (directive(OPENER)) {
      case "set" -> Optional.of(assign());
      case "if" -> Optional.of(cursor.nested(() -> conditional(start)));
      case "foreach" -> Optional.of(cursor.nested(() -> loop(start)));
      default -> Optional.empty();
    };
  }

  private String directive(Pattern pattern) {
    return cursor
        .match(pattern)
        .map(found -> found.group(found.group(1) == null ? 2 : 1))
        .orElse("");
  }

  private Node assign() {
    String name = variable();
    cursor.expect("=");
    Expr value = lastArgument();
    cursor.match(REST_OF_LINE);
    return new Node.Assign(name, value);
  }

  private Node conditional(Position start) {
    Expr condition = lastArgument();
    List<Node> then = nodes(true);
    if (closedBy.equals("elseif")) {
      cursor.expect("(");
      return new Node.If(condition, then, List.of(cursor.nested(() -> conditional(start))));
    }
    List<Node> otherwise = closedBy.equals("else") ? nodes(true) : List.of();
    expectEnd(start, "#if");
    return new Node.If(condition, then, otherwise);
  }

  private Node loop(Position start) {
    String name = variable();
    cursor.expect("in");
    Expr items = lastArgument();
    List<Node> body = nodes(true);
    expectEnd(start, "#foreach");
    return new Node.ForEach(name, items, body);
  }

  private String variable() {
    return cursor.match(VARIABLE).orElseThrow(() -> cursor.expected("a $name")).group(1);
  }

  private Expr lastArgument() {
    Expr expression = expressions.expression();
    cursor.expect(")");
    return expression;
  }

  private void expectEnd(Position start, String directive) {
    if (!closedBy.equals("end")) {
      throw new ScriptException(start, "this " + directive + " has no #end");
    }
  }
}

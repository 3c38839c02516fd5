package dev.weir.lang.template;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import dev.weir.lang.text.SqlLexicon;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Joins pieces into the final text, and judges what is still wrong in them by how it is used. */
final class Assembly {
  private record Fault(int offset, Supplier<ScriptException> error) {}

  private final Names names;
  private final Position use;
  private final Rendered.Builder out;
  private final List<Fault> faults = new ArrayList<>();
  private final Set<String> beingResolved = new HashSet<>();

  /** The offsets at which a piece that starts with a minus follows another piece. */
  private final BitSet leadingMinus = new BitSet();

  private Optional<Piece> hidden = Optional.empty();
  private Position latest;

  Assembly(Names names, Position use) {
    this.names = names;
    this.use = use;
    this.out = new Rendered.Builder(use);
    this.latest = use;
  }

  Assembly addTemplate(List<Piece> pieces) {
    add(pieces, this::resolveInTemplate);
    return this;
  }

  Assembly addCode(List<Piece> pieces) {
    add(
        pieces,
        reference -> names.findDefinedLater(reference.name().text()).map(CodeTemplate::pieces));
    return this;
  }

  private Optional<List<Piece>> resolveInTemplate(Expr.Reference reference) {
    // No method is called late: its receiver would have to be assembled in turn.
    Evaluator evaluator = new Evaluator(names, names::findDefinedLater);
    return reference.members().isEmpty() && evaluator.isDefined(reference)
        ? Optional.of(Expansion.of(List.of(new Node.Insert(reference)), evaluator, use))
        : Optional.empty();
  }

  private void add(List<Piece> pieces, Function<Expr.Reference, Optional<List<Piece>>> resolver) {
    for (Piece piece : pieces) {
      switch (piece) {
        case Piece.Written written -> write(written.span());
        case Piece.Data(String text) -> {
          leadingMinus.set(out.length(), text.startsWith("-"));
          out.computed(text, latest);
        }
        case Piece.Unresolved unresolved -> resolve(unresolved.reference(), resolver);
        case Piece.Broken broken -> {
          faults.add(new Fault(out.length(), () -> new ScriptException(broken.cause())));
          write(broken.span());
        }
        case Piece.Hidden used -> hidden = Optional.of(used);
        case Piece.Unknown() -> out.unknown();
      }
      if (out.length() > Pieces.MOST_CHARACTERS) {
        throw Pieces.tooLong(use);
      }
    }
  }

  private void resolve(
      Expr.Reference reference, Function<Expr.Reference, Optional<List<Piece>>> resolver) {
    String name = reference.name().text();
    Optional<List<Piece>> value =
        beingResolved.contains(name) ? Optional.empty() : resolver.apply(reference);
    if (value.isPresent()) {
      beingResolved.add(name);
      add(value.get(), resolver);
      beingResolved.remove(name);
    } else {
      faults.add(new Fault(out.length(), () -> Evaluator.undefined(reference, names)));
      write(reference.span());
    }
  }

  private void write(Span span) {
    leadingMinus.set(
        out.length(),
        span.end() > span.start() && span.source().content().charAt(span.start()) == '-');
    out.written(span);
    latest = span.source().at(span.end());
  }

  Optional<Piece> hidden() {
    return hidden;
  }

  Assembly refuseHidden() {
    if (hidden.orElse(null) instanceof Piece.Hidden marker) {
      throw inQuery(marker, use);
    }
    return this;
  }

  static ScriptException inQuery(Piece.Hidden marker, Position use) {
    return new ScriptException(
        use,
        "undefined variable '%s' in a query or table".formatted(marker.variable()),
        "it is set with visible=\"un_select\", so only paths, options and code can use it");
  }

  /** Leaves whatever could not be filled in as it was written. */
  Rendered lenient() {
    return out.build();
  }

  Rendered strict() {
    return failOutside(new BitSet(), out.build());
  }

  Rendered strictOutsideSqlComments() {
    Rendered sql = out.build();
    if (faults.isEmpty() && leadingMinus.isEmpty()) {
      return sql;
    }
    String text = sql.text();
    BitSet comments = new BitSet();
    Rendered.Builder apart = new Rendered.Builder(use);
    int copied = 0;
    int at = 0;
    while (at < text.length()) {
      int end = at + 1;
      if (text.startsWith("--", at) && leadingMinus.get(end)) {
        // "10-${n}" must not become a comment where n is negative.
        apart.part(sql, copied, end).computed(" ", sql.positionOf(end));
        copied = end;
      } else if (SqlLexicon.isQuote(text.charAt(at))) {
        end = orEnd(SqlLexicon.endOfQuoted(text, at), text);
      } else if (SqlLexicon.startsComment(text, at)) {
        end = orEnd(SqlLexicon.endOfComment(text, at), text);
        comments.set(at, end);
      } else {
        end = Math.max(end, SqlLexicon.endOfReference(text, at));
      }
      at = end;
    }
    return failOutside(
        comments,
        copied == 0 || !sql.isKnown() ? sql : apart.part(sql, copied, text.length()).build());
  }

  private static int orEnd(int offset, String text) {
    return offset == SqlLexicon.UNCLOSED ? text.length() : offset;
  }

  private Rendered failOutside(BitSet ignored, Rendered text) {
    List<Diagnostic> mistakes =
        faults.stream()
            .filter(fault -> !ignored.get(fault.offset()))
            .limit(100)
            .flatMap(fault -> fault.error().get().diagnostics().stream())
            .distinct()
            .toList();
    if (!mistakes.isEmpty()) {
      throw new ScriptException(mistakes, null);
    }
    return text;
  }
}

package dev.weir.lang.syntax;

import dev.weir.lang.text.Span;
import java.util.List;
import java.util.Optional;

/** One statement as written. Every part is a {@link Span}, since any part may hold variables. */
public sealed interface Statement {
  /** Returns the whole statement, without its semicolon. */
  Span span();

  /** One {@code key="value"} of a {@code where} clause. */
  record Option(Span key, Span value) {}

  /** The {@code KIND.`path` where ...} that most statements share. */
  record Target(Span kind, Span path, List<Option> options) {}

  record SetVariable(Span span, Span name, Span value, List<Option> options) implements Statement {}

  record Load(Span span, Target source, Span table) implements Statement {}

  /** Text for Spark SQL. Only a query has a {@code table}, from its final {@code as NAME}. */
  record Sql(Span span, Span sql, boolean isQuery, Optional<Span> table) implements Statement {}

  record Save(Span span, Optional<Span> mode, Span table, Target sink, List<Span> partitionBy)
      implements Statement {}

  record Connect(Span span, Span format, List<Option> options, Span name) implements Statement {}

  /** A {@code train}, {@code run} or {@code predict}. */
  record Apply(Span span, Span verb, Span table, Target operator, Optional<Span> output)
      implements Statement {}

  record Register(Span span, Target source, Span name) implements Statement {}

  record Unregister(Span span, Target source) implements Statement {}

  record Include(Span span, Target source) implements Statement {}

  record Command(Span span, Span name, List<Span> arguments) implements Statement {}

  /** All from an {@code !if} to its {@code !fi}. */
  record Choice(Span span, List<Branch> branches) implements Statement {}

  /**
   * An {@code !if}, an {@code !elif} or, with no condition, an {@code !else}, and what it guards.
   */
  record Branch(Span span, Optional<Span> condition, List<Statement> body) implements Statement {}
}

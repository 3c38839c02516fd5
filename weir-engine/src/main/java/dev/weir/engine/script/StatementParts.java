package dev.weir.engine.script;

import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Span;
import java.util.Optional;

/** The parts that several forms of statement have, each under a name of its own. */
final class StatementParts {
  private StatementParts() {}

  /** Returns the name of the table that a statement defines. */
  static Optional<Span> tableOf(Statement statement) {
    if (statement instanceof Statement.Load load) {
      return Optional.of(load.table());
    }
    if (statement instanceof Statement.Apply apply) {
      return apply.output();
    }
    return statement instanceof Statement.Sql sql ? sql.table() : Optional.empty();
  }

  /** Returns the name of the table that it is given to work on. */
  static Optional<Span> inputOf(Statement statement) {
    if (statement instanceof Statement.Save save) {
      return Optional.of(save.table());
    }
    return statement instanceof Statement.Apply apply
        ? Optional.of(apply.table())
        : Optional.empty();
  }

  /** Returns the name of the table, function or connection that it defines. */
  static Optional<Span> outputOf(Statement statement) {
    if (statement instanceof Statement.Register register) {
      return Optional.of(register.name());
    }
    return statement instanceof Statement.Connect connect
        ? Optional.of(connect.name())
        : tableOf(statement);
  }

  static Optional<Statement.Target> targetOf(Statement statement) {
    return switch (statement) {
      case Statement.Load load -> Optional.of(load.source());
      case Statement.Save save -> Optional.of(save.sink());
      case Statement.Apply apply -> Optional.of(apply.operator());
      case Statement.Register register -> Optional.of(register.source());
      default -> Optional.empty();
    };
  }
}

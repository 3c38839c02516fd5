package dev.weir.lang.syntax;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Nests the statements between {@code !if}, {@code !elif}, {@code !else} and {@code !fi}. */
final class Blocks {
  private static final int DEEPEST_NESTING = 100;

  private final List<Diagnostic> errors;
  private final List<Statement> outermost = new ArrayList<>();

  /** The branches so far of each open {@code !if}, innermost first. */
  private final Deque<List<Statement.Branch>> open = new ArrayDeque<>();

  private Blocks(List<Diagnostic> errors) {
    this.errors = errors;
  }

  /** Adds its mistakes to {@code errors}. */
  static List<Statement> nest(List<Statement> statements, List<Diagnostic> errors) {
    Blocks blocks = new Blocks(errors);
    for (Statement statement : statements) {
      blocks.add(statement);
      if (blocks.open.size() > DEEPEST_NESTING) {
        blocks.report(
            statement, "this !if is nested past the limit of " + DEEPEST_NESTING + " levels");
        return List.copyOf(blocks.outermost);
      }
    }
    blocks
        .open
        .descendingIterator()
        .forEachRemaining(branches -> blocks.report(branches.get(0), "this !if has no !fi"));
    return List.copyOf(blocks.outermost);
  }

  private void add(Statement statement) {
    if (!(statement instanceof Statement.Command command)) {
      block().add(statement);
      return;
    }
    String word = command.name().text().toLowerCase(Locale.ROOT);
    if (!List.of("if", "then", "elif", "else", "fi").contains(word)) {
      block().add(statement);
    } else if (word.equals("if")) {
      open.push(new ArrayList<>(List.of(branch(command, condition(command)))));
    } else if (open.isEmpty()) {
      report(command, "this !" + word + " has no !if");
    } else {
      continueChoice(command, word);
    }
  }

  private void continueChoice(Statement.Command command, String word) {
    if (!word.equals("elif") && !command.arguments().isEmpty()) {
      report(command, "expected ';' after !" + word);
    }
    Statement.Branch latest = latestBranch();
    if (word.equals("fi")) {
      List<Statement.Branch> branches = List.copyOf(open.pop());
      Span end = command.span();
      Span whole = end.source().span(branches.get(0).span().start(), end.end());
      block().add(new Statement.Choice(whole, branches));
    } else if (word.equals("then")) {
      if (!latest.body().isEmpty()) {
        report(command, "!then can only follow a condition");
      }
    } else if (latest.condition().isEmpty()) {
      report(command, "this !" + word + " comes after the !else of its !if");
    } else {
      open.element()
          .add(branch(command, word.equals("else") ? Optional.empty() : condition(command)));
    }
  }

  private static Statement.Branch branch(Statement.Command command, Optional<Span> condition) {
    return new Statement.Branch(command.span(), condition, new ArrayList<>());
  }

  /** A condition is one quoted text, or else all the rest of the statement. */
  private Optional<Span> condition(Statement.Command command) {
    List<Span> arguments = command.arguments();
    if (arguments.isEmpty()) {
      report(command, "expected a condition after !" + command.name());
    }
    Span whole = command.span();
    return Optional.of(
        arguments.size() == 1
            ? arguments.get(0)
            : whole.source().span(command.name().end(), whole.end()));
  }

  private Statement.Branch latestBranch() {
    List<Statement.Branch> branches = open.element();
    return branches.getLast();
  }

  private List<Statement> block() {
    return open.isEmpty() ? outermost : latestBranch().body();
  }

  private void report(Statement statement, String message) {
    errors.add(new Diagnostic(statement.span().position(), message));
  }
}

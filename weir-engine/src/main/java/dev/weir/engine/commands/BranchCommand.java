package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** Describes {@code !if} and its relatives, which the parser and the interpreter carry out. */
public final class BranchCommand extends PlainCommand {
  public BranchCommand() {
    super(
        "if",
        "CONDITION; ... [!elif CONDITION; ...] [!else; ...] !fi",
        "Runs the statements of the first branch whose condition holds.");
  }

  @Override
  public List<String> aliases() {
    return List.of("then", "elif", "else", "fi");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    throw new ScriptException(
        caller.statement().position(), "the words of a branch cannot come from a variable");
  }
}

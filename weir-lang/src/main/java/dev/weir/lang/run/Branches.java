package dev.weir.lang.run;

import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;

/** Takes one branch of an {@code !if} or, where a condition is unknown, walks all that may run. */
final class Branches {
  private final Backend backend;
  private final BiConsumer<List<Statement>, ScriptNames> walk;
  private int openDoubts;

  Branches(Backend backend, BiConsumer<List<Statement>, ScriptNames> walk) {
    this.backend = backend;
    this.walk = walk;
  }

  /** Returns how many unknown conditions the present statement lies under. */
  int openDoubts() {
    return openDoubts;
  }

  void run(Statement.Choice choice, ScriptNames names) {
    List<Statement.Branch> branches = choice.branches();
    for (int index = 0; index < branches.size(); index++) {
      Optional<Boolean> holds = test(branches.get(index), names);
      if (holds.isEmpty()) {
        speculate(branches.subList(index, branches.size()), names);
        return;
      }
      if (holds.get()) {
        walk.accept(branches.get(index).body(), names);
        return;
      }
    }
  }

  private Optional<Boolean> test(Statement.Branch branch, ScriptNames names) {
    if (branch.condition().isEmpty()) {
      return Optional.of(true);
    }
    Span condition = branch.condition().get();
    AtomicReference<Boolean> holds = new AtomicReference<>();
    Runnable test =
        () ->
            new Condition(names).holds(new Renderer(names).query(condition)).ifPresent(holds::set);
    backend.timed(branch, () -> backend.step(branch, test));
    return Optional.ofNullable(holds.get());
  }

  /** The first branch has been tested. Whatever any branch sets is unknown afterwards. */
  private void speculate(List<Statement.Branch> branches, ScriptNames names) {
    ScriptNames untaken = names.scratchCopy();
    List<Variables> outcomes = new ArrayList<>(List.of(untaken.variables()));
    // A condition may be there to keep a branch from the very value that its variable has now.
    Set<String> tested = new HashSet<>();
    openDoubts++;
    for (Statement.Branch branch : branches) {
      boolean isFirst = outcomes.size() == 1;
      backend.speculate(
          branch,
          () -> {
            if (isFirst || test(branch, untaken.doubting(tested)).orElse(true)) {
              branch.condition().map(Condition::mentions).ifPresent(tested::addAll);
              ScriptNames inside = untaken.scratchCopy().doubting(tested);
              outcomes.add(inside.variables());
              walk.accept(branch.body(), inside);
            }
          });
    }
    openDoubts--;
    outcomes.forEach(outcome -> names.variables().doubtChangesIn(outcome));
  }
}

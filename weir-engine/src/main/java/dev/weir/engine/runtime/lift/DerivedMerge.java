package dev.weir.engine.runtime.lift;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The merge that follows from how an aggregate adds a row, for one that has none of its own. */
public record DerivedMerge(StateTree tree, List<Fold> folds) implements Serializable {
  /** Prepares for one task. */
  public Instance open() {
    return new Instance(tree.open(), folds);
  }

  /** The merge for one task. */
  public record Instance(StateTree.Access access, List<Fold> folds) {
    /** Returns the state that has had the rows of both. */
    public @Nullable Object merge(@Nullable Object state, @Nullable Object other)
        throws ReflectiveOperationException {
      List<@Nullable Object> numbers = access.numbersOf(state);
      List<@Nullable Object> others = access.numbersOf(other);
      for (int index = 0; index < folds.size(); index++) {
        numbers.set(index, folds.get(index).merge(numbers.get(index), others.get(index)));
      }
      return access.with(state, numbers.iterator());
    }
  }
}

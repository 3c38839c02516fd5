package dev.weir.engine.catalyst.lift;

import com.google.common.collect.Sets;
import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.lift.Fold;
import dev.weir.engine.runtime.types.Atom;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;

/**
 * What a method does to one number of a state: it folds in a value that does not depend on that
 * state.
 *
 * @param value null where the number stays as it is
 */
record Update(Fold fold, Term value) {
  private static final int MOST_CASES = 256;

  /** Tells whether two values are the same in every case, by a test of those with no cases. */
  static boolean agree(Term left, Term right, BiPredicate<Term, Term> same) {
    return agree(left, right, same, MOST_CASES);
  }

  private static boolean agree(Term left, Term right, BiPredicate<Term, Term> same, int cases) {
    if (same.test(left, right)) {
      return true;
    }
    Optional<Term> test =
        Stream.of(left, right)
            .flatMap(side -> side.parts().stream())
            .filter(part -> part.op() == Op.IF)
            .map(part -> firstTestIn(part.operand(0)))
            .findFirst();
    return test.isPresent()
        && cases > 1
        && Stream.of(Term.TRUE, Term.FALSE)
            .map(answer -> Map.of(test.get(), answer))
            .allMatch(known -> agree(left.with(known), right.with(known), same, cases / 2));
  }

  private static Term firstTestIn(Term condition) {
    return isConnective(condition) ? firstTestIn(condition.operand(0)) : condition;
  }

  static boolean isConnective(Term term) {
    return term.op() == Op.IF || term.op() == Op.AND || term.op() == Op.OR || term.op() == Op.NOT;
  }

  /**
   * Finds the fold in a number's next value. It splits that into cases by the conditions on the
   * inputs alone, until what is left of each is one of a few forms.
   *
   * @param before the number's term
   * @param state the inputs that stand for any part of the state
   */
  record Finder(StateLayout.Slot slot, Term before, Set<Term> state) {
    /** The last argument holds the conditions that are known to be false. */
    Optional<Update> find(Term after, Set<Term> excluded) {
      // No update that is found lets a comparison bring in a NaN.
      Term isNan = Comparisons.isNan(before);
      Optional<Update> found = inCases(after.with(Map.of(isNan, Term.FALSE)), excluded, MOST_CASES);
      boolean assumed = !isNan.isConstant() && after.parts().contains(isNan);
      return found.filter(
          update -> !assumed || update.fold == Fold.LEAST || update.fold == Fold.GREATEST);
    }

    boolean readsState(Term term) {
      return !Collections.disjoint(term.parts(), state);
    }

    private Optional<Update> inCases(Term after, Set<Term> excluded, int cases) {
      Optional<Term> split = conditionOnInputs(after);
      if (split.isEmpty()) {
        return inOneCase(after, excluded);
      }
      if (cases <= 1) {
        throw Refusal.tooLarge();
      }
      Term test = split.get();
      Optional<Update> yes = inCases(after.with(Map.of(test, Term.TRUE)), excluded, cases / 2);
      Optional<Update> no =
          inCases(
              after.with(Map.of(test, Term.FALSE)), Sets.union(excluded, Set.of(test)), cases / 2);
      if (yes.isEmpty() || no.isEmpty()) {
        return Optional.empty();
      }
      return commonFold(yes.get().fold, no.get().fold)
          .map(fold -> new Update(fold, Logic.choose(test, yes.get().value, no.get().value)));
    }

    private static Optional<Fold> commonFold(Fold first, Fold second) {
      return first == Fold.NONE || second == Fold.NONE || first == second
          ? Optional.of(first == Fold.NONE ? second : first)
          : Optional.empty();
    }

    /** Takes the outermost. One about NaN is taken by itself, so that it can be found again. */
    private Optional<Term> conditionOnInputs(Term after) {
      for (Term part : List.copyOf(after.parts()).reversed()) {
        if (isConnective(part) && readsState(part)) {
          for (Term operand : part.operands()) {
            if (operand.is(DataTypes.BooleanType)
                && !operand.isConstant()
                && !readsState(operand)) {
              boolean whole =
                  operand.op() != Op.NOT
                      && operand.parts().stream().noneMatch(each -> each.op() == Op.IS_NAN);
              return Optional.of(whole ? operand : firstTestIn(operand));
            }
          }
        }
      }
      return Optional.empty();
    }

    private Optional<Update> inOneCase(Term after, Set<Term> excluded) {
      if (after.equals(before)) {
        return Optional.of(new Update(Fold.NONE, Term.constant(null, before.type())));
      }
      if (slot.atom() == Atom.BOOLEAN) {
        return after.isConstant()
            ? Optional.of(
                new Update(after.isNumber(flag -> flag == 0) ? Fold.LEAST : Fold.GREATEST, after))
            : Optional.empty();
      }
      return switch (after.op()) {
        case ADD, SUBTRACT -> chained(after, Fold.SUM, Op.ADD, excluded);
        case MIN ->
            chained(after, after.isFloating() ? Fold.MATH_MIN : Fold.LEAST, Op.MIN, excluded);
        case MAX ->
            chained(after, after.isFloating() ? Fold.MATH_MAX : Fold.GREATEST, Op.MAX, excluded);
        case IF -> compared(after, excluded);
        default -> Optional.empty();
      };
    }

    /** Reads {@code before + a + b} and its like. */
    private Optional<Update> chained(Term after, Fold fold, Op op, Set<Term> excluded) {
      boolean subtracts = after.op() == Op.SUBTRACT;
      int own = subtracts || readsState(after.operand(0)) ? 0 : 1;
      Term operand = after.operand(1 - own);
      if (readsState(operand)) {
        return Optional.empty();
      }
      Term value = subtracts ? Arithmetic.negate(operand) : operand;
      return inOneCase(after.operand(own), excluded)
          .filter(inner -> commonFold(inner.fold, fold).isPresent())
          .map(inner ->
              new Update(
                  fold,
                  inner.fold == Fold.NONE ? value : Arithmetic.apply(op, inner.value, value)));
    }

    /** Reads {@code value < before ? value : before} and its like. */
    private Optional<Update> compared(Term after, Set<Term> excluded) {
      Term test = after.operand(0);
      boolean takesOnTie = after.operand(1).equals(before);
      Term value = after.operand(takesOnTie ? 2 : 1);
      boolean fits =
          test.op() == Op.LESS
              && !readsState(value)
              && after.operand(takesOnTie ? 1 : 2).equals(before)
              && Set.copyOf(test.operands()).equals(Set.of(before, value));
      Term isNan = Comparisons.isNan(value);
      // A tie between the two zeros shows which was taken.
      boolean exact =
          !value.isFloating()
              || (!takesOnTie && (isNan.equals(Term.FALSE) || excluded.contains(isNan)));
      return fits && exact
          ? Optional.of(
              new Update(
                  test.operand(0).equals(after.operand(1)) ? Fold.LEAST : Fold.GREATEST, value))
          : Optional.empty();
    }
  }
}

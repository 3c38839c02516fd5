package dev.weir.engine.catalyst.lift;

import com.google.common.collect.Sets;
import dev.weir.engine.catalyst.lift.StateLayout.Content;
import dev.weir.engine.catalyst.lift.StateLayout.Slot;
import dev.weir.engine.catalyst.lift.jvm.Null;
import dev.weir.engine.catalyst.lift.jvm.Route;
import dev.weir.engine.catalyst.lift.jvm.Value;
import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Prover;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.lift.Fold;
import dev.weir.engine.runtime.types.Atom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.spark.sql.types.DataTypes;

/**
 * Proves that an aggregate only folds values into the numbers of its state, and that its merge and
 * its retract agree with that. Its constructor throws a {@link Refusal} otherwise.
 */
final class FoldProof {
  private final AggregateCode code;
  private final StateLayout layout;
  private final List<Content> own;
  private final List<Content> other;
  private final Set<Term> state = new HashSet<>();
  private final List<Update> updates = new ArrayList<>();
  private final Term fallback;
  private int inputs;

  FoldProof(Aggregation aggregation, CallArguments arguments) {
    code = AggregateCode.of(aggregation, arguments);
    inputs = arguments.expressions().size();
    Route start = new Route();
    Value initial = code.create().run(start, Null.VALUE, Null.VALUE);
    try {
      layout = new StateLayout(start, initial, code.stateType());
    } catch (Refusal refusal) {
      throw refusal.at(code.create().line());
    }
    own = unknownContents();
    other = unknownContents();
    own.forEach(content -> state.addAll(inputsOf(content)));
    Route route = new Route();
    List<Content> after = contentsAfter(code.add(), route);
    fallback = whateverTheState(route.fallback());
    for (int index = 0; index < after.size(); index++) {
      updates.add(updateOf(index, after.get(index), code.add(), Set.of()));
      requireNeutralStart(layout.slots().get(index), updates.get(index).fold());
    }
    if (!Collections.disjoint(fallback.parts(), state)) {
      throw new Refusal("whether it throws depends on its state").at(lineOf(fallback, code.add()));
    }
    code.merge().ifPresent(this::checkMerge);
    code.retract().ifPresent(this::checkRetract);
  }

  AggregateCode code() {
    return code;
  }

  StateLayout layout() {
    return layout;
  }

  /** Returns what a row does to each number. */
  List<Update> updates() {
    return updates;
  }

  /** Returns the condition under which a row must be given to the aggregate's own code. */
  Term fallback() {
    return fallback;
  }

  /** Code that branches on its state may have the same guard in every branch. */
  private Term whateverTheState(Term guard) {
    Map<Term, Term> answers = new HashMap<>();
    for (Term part : guard.parts()) {
      boolean isTest = part.is(DataTypes.BooleanType) && !Update.isConnective(part);
      if (isTest && !Collections.disjoint(part.parts(), state)) {
        answers.put(part, Term.FALSE);
      }
    }
    Term simpler = guard.with(answers);
    Prover prover = new Prover();
    return prover.implies(guard, simpler) && prover.implies(simpler, guard) ? simpler : guard;
  }

  private List<Content> unknownContents() {
    List<Content> contents = new ArrayList<>();
    for (Slot slot : layout.slots()) {
      Term isNull = slot.startsNull() ? Term.input(inputs++, DataTypes.BooleanType) : Term.FALSE;
      contents.add(new Content(isNull, Arithmetic.widened(Term.input(inputs++, slot.type()))));
    }
    return contents;
  }

  private static List<Term> inputsOf(Content content) {
    return Sets.union(content.isNull().parts(), content.value().parts()).stream()
        .filter(part -> part.op() == Op.INPUT)
        .toList();
  }

  private List<Content> contentsAfter(AggregateCode.Step step, Route route) {
    List<Value> states = layout.make(route, List.of(own, other));
    Value after = step.run(route, states.get(0), states.get(1));
    try {
      return layout.contentsOf(route, after);
    } catch (Refusal refusal) {
      throw refusal.at(step.line());
    }
  }

  private int lineOf(Term term, AggregateCode.Step step) {
    return code.machine().lineOf(term).orElse(step.line());
  }

  private Update updateOf(int index, Content after, AggregateCode.Step step, Set<Term> excluded) {
    Slot slot = layout.slots().get(index);
    Content before = own.get(index);
    Map<Term, Term> present = new HashMap<>(Map.of(before.isNull(), Term.FALSE));
    excluded.forEach(test -> present.put(test, Term.FALSE));
    Optional<Update> update =
        new Update.Finder(slot, before.value(), state)
            .find(after.value().with(present), excluded)
            .filter(found -> new Prover().implies(after.isNull().with(present), Term.FALSE));
    if (update.isEmpty()) {
      throw new Refusal(
              "%s does more to %s than add to it or keep the least or the greatest"
                  .formatted(step.name(), slot.name()))
          .at(lineOf(after.value(), step));
    }
    if (slot.startsNull() && !startsWithFirstValue(before, after, update.get())) {
      throw new Refusal(
              "%s treats the first value for %s unlike the rest"
                  .formatted(step.name(), slot.name()))
          .at(lineOf(after.value(), step));
    }
    return update.get();
  }

  private static boolean startsWithFirstValue(Content before, Content after, Update update) {
    Term first =
        Logic.choose(after.isNull(), Term.constant(null, after.value().type()), after.value())
            .with(Map.of(before.isNull(), Term.TRUE));
    Term zero = Term.zero(first.type());
    BiPredicate<Term, Term> addsToZero =
        (given, value) ->
            update.fold() == Fold.SUM
                && (given.equals(Arithmetic.apply(Op.ADD, zero, value))
                    || given.equals(Arithmetic.apply(Op.ADD, value, zero)));
    // Spark's sum starts from 0.0, and so cannot be -0.0.
    boolean keepsSign = update.fold() == Fold.SUM && first.isFloating();
    return Update.agree(
        first,
        update.value(),
        (given, value) ->
            addsToZero.test(given, value)
                || (given.equals(value) && (!keepsSign || isNothing(value))));
  }

  private static boolean isNothing(Term value) {
    return value.isConstant() && value.detail() == null;
  }

  private void requireNeutralStart(Slot slot, Fold fold) {
    Term initial = slot.initial().value();
    if (fold == Fold.SUM && slot.atom() == Atom.FLOAT) {
      throw new Refusal(slot.name() + " is a sum of floats, which SQL adds as doubles")
          .at(code.add().line());
    }
    if (fold == Fold.SUM
        ? !initial.equals(Term.zero(initial.type()))
        : initial.isNumber(Double::isNaN)) {
      throw new Refusal("%s starts at %s, not at zero".formatted(slot.name(), initial.detail()))
          .at(code.create().line());
    }
  }

  private void checkMerge(AggregateCode.Step merge) {
    Route route = new Route();
    List<Content> after = contentsAfter(merge, route);
    for (int index = 0; index < after.size(); index++) {
      Slot slot = layout.slots().get(index);
      Fold fold = updates.get(index).fold();
      Content theirs = other.get(index);
      boolean neverNan = fold == Fold.LEAST || fold == Fold.GREATEST;
      Update merged =
          updateOf(
              index,
              after.get(index),
              merge,
              neverNan ? Set.of(Comparisons.isNan(theirs.value())) : Set.of());
      Term wanted =
          Logic.choose(theirs.isNull(), Term.constant(null, theirs.value().type()), theirs.value());
      BiPredicate<Term, Term> same =
          (given, value) ->
              given.equals(value) || (isNothing(given) && changesNothing(slot, fold, value));
      if (merged.fold() != fold
          || (fold != Fold.NONE && !Update.agree(merged.value(), wanted, same))) {
        throw new Refusal(
                "merge does not combine %s as %s does".formatted(slot.name(), code.add().name()))
            .at(lineOf(after.get(index).value(), merge));
      }
    }
    if (!route.fallback().equals(Term.FALSE)) {
      throw new Refusal("merge may throw").at(lineOf(route.fallback(), merge));
    }
  }

  private static boolean changesNothing(Slot slot, Fold fold, Term value) {
    return slot.atom() == Atom.BOOLEAN
        && value.isNumber(flag -> flag == (fold == Fold.LEAST ? 1 : 0));
  }

  private void checkRetract(AggregateCode.Step retract) {
    List<Content> after = contentsAfter(retract, new Route());
    for (int index = 0; index < after.size(); index++) {
      Update added = updates.get(index);
      Update taken = updateOf(index, after.get(index), retract, Set.of());
      boolean undoes =
          taken.fold() == added.fold()
              && (added.fold() == Fold.SUM || added.fold() == Fold.NONE)
              && Update.agree(
                  added.value(),
                  taken.value(),
                  (given, back) ->
                      isNothing(given) ? isNothing(back) : back.equals(Arithmetic.negate(given)));
      if (!undoes) {
        throw new Refusal(
                "retract does not take from %s what %s gave it"
                    .formatted(layout.slots().get(index).name(), code.add().name()))
            .at(lineOf(after.get(index).value(), retract));
      }
    }
  }
}

package dev.weir.engine.catalyst.lift.jvm;

import static dev.weir.engine.catalyst.lift.terms.Logic.all;
import static dev.weir.engine.catalyst.lift.terms.Logic.and;
import static dev.weir.engine.catalyst.lift.terms.Logic.not;
import static dev.weir.engine.catalyst.lift.terms.Logic.or;

import com.google.common.collect.ImmutableList;
import dev.weir.engine.catalyst.lift.terms.Prover;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The rows that come to one place in the code, and what the objects hold for them. Routes part at a
 * branch and are joined where the branches meet, so that their number never grows.
 *
 * <p>All routes of a run share one condition, under which the code must be called after all. Each
 * term is exact for the rows on its route for which that is false.
 */
public final class Route {
  /** No row goes on from here. */
  static final class Ended extends RuntimeException {
    Ended() {
      super(null, null, false, false);
    }
  }

  private record Cell(Instance owner, Object name) {}

  private static final class Run {
    final Prover prover = new Prover();
    Term fallback = Term.FALSE;
  }

  private final Run run;
  private List<Term> conditions;
  private Map<Cell, Value> heap;

  public Route() {
    this(new Run(), List.of(), new HashMap<>());
  }

  private Route(Run run, List<Term> conditions, Map<Cell, Value> heap) {
    this.run = run;
    this.conditions = conditions;
    this.heap = heap;
  }

  /** Returns the condition under which the code throws, or the terms differ from its values. */
  public Term fallback() {
    return run.fallback;
  }

  Term condition() {
    return all(conditions);
  }

  boolean follows(Term premise, Term conclusion) {
    return run.prover.implies(and(not(run.fallback), premise), conclusion);
  }

  /** Returns a constant instead, if all rows on the route agree. */
  public Term decide(Term test) {
    if (test.isConstant()) {
      return test;
    }
    if (follows(condition(), test)) {
      return Term.TRUE;
    }
    return follows(condition(), not(test)) ? Term.FALSE : test;
  }

  Route where(Term test) {
    return new Route(
        run,
        ImmutableList.<Term>builder().addAll(conditions).add(test).build(),
        new HashMap<>(heap));
  }

  /** Leaves the rows for which the code throws to the code itself. */
  public void throwsIf(Term test) {
    Term decided = decide(test);
    if (!decided.equals(Term.FALSE)) {
      run.fallback = or(run.fallback, and(all(unimplied(Term.TRUE, conditions)), decided));
    }
    if (decided.equals(Term.TRUE)) {
      throw new Ended();
    }
  }

  /** For code that throws here, whatever the row. */
  RuntimeException fail() {
    throwsIf(Term.TRUE);
    return new Ended();
  }

  /** Leaves the rows for which this does not hold to the code, which may well give a result. */
  public void require(Term exact) {
    if (decide(exact).equals(Term.FALSE)) {
      // What follows would go unread, and might change a field.
      throw new Refusal("it works on text that is not ASCII");
    }
    throwsIf(not(exact));
  }

  private List<Term> unimplied(Term premise, List<Term> tests) {
    List<Term> kept = new ArrayList<>();
    for (Term test : tests) {
      if (!follows(and(premise, all(kept)), test)) {
        kept.add(test);
      }
    }
    return kept;
  }

  int conditionsSharedWith(Route other) {
    int shared = 0;
    while (shared < Math.min(conditions.size(), other.conditions.size())
        && conditions.get(shared).equals(other.conditions.get(shared))) {
      shared++;
    }
    return shared;
  }

  /** Takes in another route's rows, and returns the condition that tells its own from those. */
  Term join(Route other) {
    int shared = conditionsSharedWith(other);
    List<Term> joined = new ArrayList<>(conditions.subList(0, shared));
    Term common = all(joined);
    Term mine = all(unimplied(common, conditions.subList(shared, conditions.size())));
    List<Term> others = other.conditions.subList(shared, other.conditions.size());
    Term theirs = all(unimplied(common, others));
    Term either =
        follows(and(common, not(theirs)), mine)
            ? Term.TRUE
            : or(mine, all(unimplied(and(common, not(mine)), others)));
    if (!either.equals(Term.TRUE)) {
      joined.add(either);
    }
    Term own = mine.size() <= theirs.size() + 1 ? mine : not(theirs);
    conditions = joined;
    other.heap.forEach((cell, value) ->
        heap.merge(cell, value, (first, second) -> Value.choose(own, first, second)));
    return own;
  }

  void become(Route other) {
    conditions = other.conditions;
    heap = other.heap;
  }

  /** Does one piece of work for the rows that pass a test, and another for the rest. */
  public Value branch(Term test, Function<Route, Value> yes, Function<Route, Value> no) {
    Term decided = decide(test);
    if (decided.isConstant()) {
      return (decided.equals(Term.TRUE) ? yes : no).apply(this);
    }
    Route passed = where(test);
    Route failed = where(not(test));
    Optional<Value> first = passed.attempt(yes);
    if (first.isEmpty()) {
      return no.apply(this);
    }
    Optional<Value> second = failed.attempt(no);
    Value result =
        second
            .map(other -> Value.choose(passed.join(failed), first.get(), other))
            .orElse(first.get());
    become(passed);
    return result;
  }

  private Optional<Value> attempt(Function<Route, Value> work) {
    try {
      return Optional.of(work.apply(this));
    } catch (Ended ended) {
      return Optional.empty();
    }
  }

  /** Does work that some rows must get through. */
  public Value complete(Function<Route, Value> work) {
    return attempt(work).orElseThrow(() -> new Refusal("it always throws"));
  }

  /** Does the work for each of the references that a value may be. */
  public Value each(Value value, BiFunction<Route, Value, Value> work) {
    return value instanceof Value.Either either
        ? branch(
            either.condition(),
            route -> route.each(either.yes(), work),
            route -> route.each(either.no(), work))
        : work.apply(this, value);
  }

  /** Likewise for each object, where a null would throw. */
  Value eachObject(Value value, BiFunction<Route, Instance, Value> work) {
    return each(
        value,
        (route, one) -> {
          if (one instanceof Instance instance) {
            return work.apply(route, instance);
          }
          throw one.equals(Null.VALUE)
              ? route.fail()
              : new Refusal("it reads from a " + one.type().getSimpleName());
        });
  }

  public Value read(Instance owner, Object cell) {
    Value value = heap.get(new Cell(owner, cell));
    return value == null ? owner.fixed(cell) : value;
  }

  public Value write(Instance owner, Object cell, Value value) {
    if (!owner.canChange()) {
      throw new Refusal("it changes " + Instance.describe(cell) + ", which outlives the call");
    }
    heap.put(new Cell(owner, cell), value);
    return Null.VALUE;
  }

  /** Makes all objects so far constants of the function. */
  public void fixObjects() {
    fixObjects(Instance.Reach.FUNCTION);
  }

  void fixObjects(Instance.Reach reach) {
    heap.forEach((cell, value) -> cell.owner.fix(cell.name, value, reach));
    heap.clear();
  }
}

package dev.weir.engine.catalyst.lift.terms;

import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Turns a term, which is a graph, into a tree of expressions. A part that is used twice is repeated
 * if it is small and cheap, and is otherwise computed once by a {@link Let}, so the tree grows only
 * in step with the graph.
 */
public final class Lowering {
  /** The most nodes that one operator may gain. The JVM does not compile a huge method. */
  public static final int MOST_NODES = 250;

  private static final int MOST_REPEATED = 8;
  private static final Set<Op> COSTLY =
      Sets.immutableEnumSet(
          Op.CALL, Op.COMPARE, Op.DIVIDE, Op.REMAINDER, Op.SQRT, Op.YEAR, Op.MONTH, Op.DAY);

  private final Set<Term> shared = new HashSet<>();

  private Lowering(Term root) {
    Set<Term> parts = root.parts();
    if (parts.size() > MOST_NODES) {
      throw Refusal.tooLarge();
    }
    Multiset<Term> uses = HashMultiset.create();
    parts.forEach(part -> uses.addAll(part.operands()));
    Map<Term, Integer> weights = new HashMap<>();
    for (Term part : parts) {
      int weight =
          ownWeight(part)
              + part.operands().stream()
                  .mapToInt(operand -> weights.getOrDefault(operand, 1))
                  .sum();
      if (weight > MOST_REPEATED && uses.count(part) > 1) {
        shared.add(part);
      } else {
        weights.put(part, weight);
      }
    }
  }

  private static int ownWeight(Term part) {
    boolean makesText =
        part.is(DataTypes.StringType) && !part.operands().isEmpty() && part.op() != Op.IF;
    return makesText || COSTLY.contains(part.op()) ? MOST_REPEATED : 1;
  }

  /** Counts the nodes that expressions become code for. A repeated aggregate is computed once. */
  public static int sizeOf(List<Expression> expressions) {
    Set<Expression> aggregates = new HashSet<>();
    Deque<Expression> left = new ArrayDeque<>(expressions);
    int size = 0;
    for (; !left.isEmpty(); size++) {
      Expression next = left.pop();
      if (!(next instanceof AggregateExpression) || aggregates.add(next)) {
        left.addAll(Scala.list(next.children()));
        left.addAll(next instanceof Let let ? let.steps() : List.of());
      }
    }
    return size;
  }

  /** Returns how many nodes lifting adds. */
  public static int growth(Expression call, Expression lifted) {
    return sizeOf(List.of(lifted)) - sizeOf(List.of(call));
  }

  /** The inputs may be repeated, or left out. */
  public static Expression of(Term term, List<Expression> inputs) {
    Map<Term, Expression> known = new LinkedHashMap<>();
    for (Expression input : inputs) {
      known.put(Term.input(known.size(), input.dataType()), Translation.fenced(input));
    }
    return Translation.fenced(new Lowering(term).lower(term, known));
  }

  /** Each input is computed exactly once, as a call's arguments are. */
  public static Expression ofEachOnce(Term term, List<Expression> inputs) {
    List<Expression> places =
        IntStream.range(0, inputs.size())
            .mapToObj(index -> place(index, inputs.get(index).dataType()))
            .toList();
    return new Let(seq(inputs), new Let.Steps(List.of(of(term, places))));
  }

  private static Expression place(int index, DataType type) {
    return new BoundReference(index, type, true);
  }

  private Expression lower(Term term, Map<Term, Expression> known) {
    Expression ready = known.get(term);
    if (ready != null) {
      return ready;
    }
    if (term.isConstant()) {
      return Translation.constant(term);
    }
    List<Term> steps = sharedByOperands(term, known);
    if (steps.isEmpty()) {
      return Translation.of(
          term, term.operands().stream().map(operand -> lower(operand, known)).toList());
    }
    List<Expression> inputs = new ArrayList<>();
    Map<Term, Expression> inner = new HashMap<>();
    for (Term part : needed(term, known)) {
      if (known.containsKey(part)) {
        inputs.add(known.get(part));
        inner.put(part, place(inner.size(), part.type()));
      }
    }
    List<Expression> lowered = new ArrayList<>();
    for (Term step : Iterables.concat(steps, List.of(term))) {
      lowered.add(lower(step, inner));
      inner.put(step, place(inner.size(), step.type()));
    }
    return new Let(seq(inputs), new Let.Steps(List.copyOf(lowered)));
  }

  /** A part is computed as late as can be, so that a branch that is not taken costs nothing. */
  private List<Term> sharedByOperands(Term term, Map<Term, Expression> known) {
    if (shared.isEmpty()) {
      return List.of();
    }
    Multiset<Term> needs = LinkedHashMultiset.create();
    term.operands().forEach(operand -> needs.addAll(needed(operand, known)));
    return needs.elementSet().stream()
        .filter(part -> needs.count(part) > 1 && shared.contains(part) && !known.containsKey(part))
        .toList();
  }

  /** Returns a term's parts down to those that are known, each after its own operands. */
  private static Set<Term> needed(Term term, Map<Term, Expression> known) {
    Set<Term> needed = new LinkedHashSet<>();
    addNeeded(term, known, needed);
    return needed;
  }

  private static void addNeeded(Term term, Map<Term, Expression> known, Set<Term> needed) {
    if (!needed.contains(term) && !known.containsKey(term)) {
      term.operands().forEach(operand -> addNeeded(operand, known, needed));
    }
    needed.add(term);
  }
}

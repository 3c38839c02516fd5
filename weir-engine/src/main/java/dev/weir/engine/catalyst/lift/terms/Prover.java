package dev.weir.engine.catalyst.lift.terms;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Decides what follows from conditions by their connectives alone, with a binary decision diagram.
 */
public final class Prover {
  private static final int MOST_STEPS = 100_000;
  private static final int NO = 0;
  private static final int YES = 1;

  private record Node(int variable, int ifTrue, int ifFalse) {}

  private record Choice(int condition, int ifTrue, int ifFalse) {}

  private final List<Node> nodes =
      new ArrayList<>(
          List.of(new Node(Integer.MAX_VALUE, NO, NO), new Node(Integer.MAX_VALUE, YES, YES)));
  private final Map<Node, Integer> numbers = new HashMap<>();
  private final Map<Choice, Integer> chosen = new HashMap<>();
  private final Map<Term, Integer> diagrams = new HashMap<>(Map.of(Term.FALSE, NO, Term.TRUE, YES));

  public boolean implies(Term premise, Term conclusion) {
    return choose(diagram(premise), diagram(conclusion), YES) == YES;
  }

  private int diagram(Term condition) {
    Integer known = diagrams.get(condition);
    if (known != null) {
      return known;
    }
    IntUnaryOperator operand = index -> diagram(condition.operand(index));
    int made =
        switch (condition.op()) {
          case NOT -> choose(operand.applyAsInt(0), NO, YES);
          case AND -> choose(operand.applyAsInt(0), operand.applyAsInt(1), NO);
          case OR -> choose(operand.applyAsInt(0), YES, operand.applyAsInt(1));
          case IF -> choose(operand.applyAsInt(0), operand.applyAsInt(1), operand.applyAsInt(2));
          default -> node(diagrams.size(), YES, NO);
        };
    diagrams.put(condition, made);
    return made;
  }

  private int choose(int condition, int ifTrue, int ifFalse) {
    if (condition == YES || condition == NO || ifTrue == ifFalse) {
      return condition == NO ? ifFalse : ifTrue;
    }
    Choice choice = new Choice(condition, ifTrue, ifFalse);
    Integer known = chosen.get(choice);
    if (known != null) {
      return known;
    }
    if (chosen.size() > MOST_STEPS) {
      throw Refusal.tooLarge();
    }
    int first =
        Math.min(
            nodes.get(condition).variable,
            Math.min(nodes.get(ifTrue).variable, nodes.get(ifFalse).variable));
    Node test = splitOn(first, condition);
    Node yes = splitOn(first, ifTrue);
    Node no = splitOn(first, ifFalse);
    int made =
        node(
            first,
            choose(test.ifTrue, yes.ifTrue, no.ifTrue),
            choose(test.ifFalse, yes.ifFalse, no.ifFalse));
    chosen.put(choice, made);
    return made;
  }

  private Node splitOn(int variable, int number) {
    Node node = nodes.get(number);
    return node.variable == variable ? node : new Node(variable, number, number);
  }

  private int node(int variable, int ifTrue, int ifFalse) {
    if (ifTrue == ifFalse) {
      return ifTrue;
    }
    return numbers.computeIfAbsent(
        new Node(variable, ifTrue, ifFalse),
        node -> {
          nodes.add(node);
          return nodes.size() - 1;
        });
  }
}

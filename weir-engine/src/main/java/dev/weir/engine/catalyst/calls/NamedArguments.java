package dev.weir.engine.catalyst.calls;

import dev.weir.lang.errors.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.types.DataTypes;

/**
 * Puts the arguments of {@code f(b => 2, a => 1)} in the function's order, with a null for each
 * optional one that is left out.
 *
 * @param parameters empty if the function names none
 */
public record NamedArguments(FunctionDefinition byPosition, List<Parameter> parameters)
    implements FunctionDefinition {
  /** A parameter that a call may name. */
  public record Parameter(String name, boolean optional) {}

  @Override
  public boolean givesRows() {
    return byPosition.givesRows();
  }

  @Override
  public Call.Resolved resolve(Call call) {
    boolean names = call.arguments().stream().anyMatch(NamedArgumentExpression.class::isInstance);
    if (names && parameters.isEmpty()) {
      throw call.refuse(
          "function '%s' takes its arguments by position; names need Flink's @ArgumentHint, on a method with no overloads or varargs"
              .formatted(call.function()));
    }
    boolean omits = call.arguments().size() < parameters.size();
    return byPosition.resolve(names || omits ? inOrder(call) : call);
  }

  private Call inOrder(Call call) {
    Map<Integer, Expression> given = new HashMap<>();
    boolean named = false;
    for (Expression argument : call.arguments()) {
      if (argument instanceof NamedArgumentExpression pair) {
        named = true;
        if (given.put(positionOf(pair.key(), call), pair.value()) != null) {
          throw call.refuse(
              "function '%s' is given the argument '%s' twice"
                  .formatted(call.function(), pair.key()));
        }
      } else if (named) {
        throw call.refuse(
            "an argument of function '%s' has no name, but follows one that has"
                .formatted(call.function()));
      } else {
        given.put(given.size(), argument);
      }
    }
    List<Expression> ordered = new ArrayList<>();
    for (Parameter parameter : parameters) {
      if (!given.containsKey(ordered.size()) && !parameter.optional) {
        throw call.refuse(
            "function '%s' needs the argument '%s'".formatted(call.function(), parameter.name));
      }
      ordered.add(given.getOrDefault(ordered.size(), new Literal(null, DataTypes.NullType)));
    }
    return new Call(call.function(), ordered);
  }

  private int positionOf(String name, Call call) {
    List<String> names = parameters.stream().map(Parameter::name).toList();
    return IntStream.range(0, names.size())
        .filter(index -> names.get(index).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> call.refuse(Suggestions.unknownChoice("argument", name, names)));
  }
}

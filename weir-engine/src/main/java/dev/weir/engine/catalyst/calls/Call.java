package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.BoundMethod;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.TableMethod;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.SourceVersion;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;

/** A function's call site in a query, which its definition turns into an expression. */
public final class Call {
  private static final List<DataType> WIDENING =
      List.of(
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType);
  private static final int COST_OF_A_NULL_CHECK = 1;
  private static final int COST_OF_NARROWING = 20;
  private static final int COST_OF_PARSING = 40;

  private final String function;
  private final List<Expression> arguments;

  Call(String function, List<Expression> arguments) {
    this.function = function;
    this.arguments = arguments;
  }

  /** What a call resolves to, opaque outside this package. */
  public static final class Resolved {
    final Expression expression;

    private Resolved(Expression expression) {
      this.expression = expression;
    }
  }

  public String function() {
    return function;
  }

  public List<Expression> arguments() {
    return arguments;
  }

  public List<DataType> argumentTypes() {
    return arguments.stream().map(Expression::dataType).toList();
  }

  /** Returns the call with its arguments cast for these parameters, or empty if they do not fit. */
  public Optional<Call> fit(List<ValueType> parameters) {
    if (parameters.size() != arguments.size()) {
      return Optional.empty();
    }
    List<Expression> cast = new ArrayList<>();
    for (int index = 0; index < parameters.size(); index++) {
      Expression argument = arguments.get(index);
      parameters
          .get(index)
          .accept(argument.dataType())
          .ifPresent(type -> cast.add(Expressions.cast(argument, type)));
    }
    return cast.size() == parameters.size()
        ? Optional.of(new Call(function, cast))
        : Optional.empty();
  }

  /** Picks the overload that needs the least conversion, and fits the call to it. */
  public Map.Entry<Signature, Call> choose(List<Signature> overloads) {
    Map.Entry<Signature, Call> best = null;
    int least = Integer.MAX_VALUE;
    for (Signature signature : overloads) {
      Call fitted =
          signature.takes(arguments.size())
              ? packed(signature).fit(signature.parameterTypes()).orElse(null)
              : null;
      int cost = fitted == null ? Integer.MAX_VALUE : cost(signature);
      if (fitted != null && cost < least) {
        best = Map.entry(signature, fitted);
        least = cost;
      }
    }
    if (best == null) {
      throw misfit(
          overloads.stream().map(Signature::describe).toList(),
          overloads.stream().anyMatch(signature -> signature.takes(arguments.size())));
    }
    return best;
  }

  private Call packed(Signature signature) {
    if (signature.varArgs().isEmpty()) {
      return this;
    }
    int fixed = signature.parameters().size() - 1;
    List<Expression> packed = new ArrayList<>(arguments.subList(0, fixed));
    packed.addAll(
        new Call(function, arguments.subList(fixed, arguments.size())).asOneStruct().arguments);
    return new Call(function, packed);
  }

  private int cost(Signature signature) {
    int cost = signature.varArgs().isPresent() ? COST_OF_NARROWING / 2 : 0;
    for (int index = 0; index < arguments.size(); index++) {
      ValueType parameter = signature.parameterFor(index);
      DataType given = arguments.get(index).dataType();
      cost += parameter.sqlType().map(wanted -> cost(given, wanted)).orElse(COST_OF_NARROWING - 1);
      cost += parameter.isNullable() || !arguments.get(index).nullable() ? 0 : COST_OF_A_NULL_CHECK;
    }
    return cost;
  }

  private static int cost(DataType given, DataType wanted) {
    if (given instanceof ArrayType items && wanted instanceof ArrayType wantedItems) {
      return cost(items.elementType(), wantedItems.elementType());
    }
    if (given.getClass() == wanted.getClass() || given instanceof NullType) {
      return 0;
    }
    if (given instanceof StringType || wanted instanceof StringType) {
      return COST_OF_PARSING;
    }
    int from = WIDENING.indexOf(given instanceof DecimalType ? DataTypes.FloatType : given);
    int steps =
        WIDENING.indexOf(wanted instanceof DecimalType ? DataTypes.DoubleType : wanted) - from;
    // A float drops digits of a long or a decimal, so a double is nearer.
    return steps <= 0 || wanted instanceof FloatType ? COST_OF_NARROWING : 2 * steps;
  }

  /** Returns the call with all its arguments in one struct. */
  public Call asOneStruct() {
    String[] names = Rows.structOf(argumentTypes()).fieldNames();
    List<Expression> fields = new ArrayList<>();
    for (int index = 0; index < arguments.size(); index++) {
      fields.add(Literal.create(names[index], DataTypes.StringType));
      fields.add(arguments.get(index));
    }
    return new Call(function, List.of(new CreateNamedStruct(seq(fields))));
  }

  /** Explains that the arguments fit none of the function's forms. */
  public QueryException misfit(List<String> forms, boolean countFits) {
    String given =
        argumentTypes().stream().map(DataType::simpleString).collect(joining(", ", "(", ")"));
    String count = arguments.size() + (arguments.size() == 1 ? " argument" : " arguments");
    return refuse(
        countFits
            ? "function '%s' takes %s, and cannot be given %s"
                .formatted(function, String.join(" or ", forms), given)
            : "wrong number of arguments: function '%s' takes %s, but is given %s"
                .formatted(function, String.join(" or ", forms), count));
  }

  public QueryException refuse(String reason) {
    return new QueryException(SqlPlace.of(CurrentOrigin.get()), reason);
  }

  public Resolved to(Expression expression) {
    return new Resolved(expression);
  }

  public Resolved toScalar(BoundMethod method) {
    boolean direct = FastPaths.areOn() && SourceVersion.isName(method.signature().method());
    return new Resolved(new ScalarCall(method, direct, ScalarCall.Standing.OPEN, seq(arguments)));
  }

  public Resolved toAggregate(Aggregation aggregation) {
    return new Resolved(new AggregateCall(aggregation, seq(arguments), 0, 0));
  }

  public Resolved toTable(TableMethod method) {
    return new Resolved(new TableCall(method, seq(arguments)));
  }
}

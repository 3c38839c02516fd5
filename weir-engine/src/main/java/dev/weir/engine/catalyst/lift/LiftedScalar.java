package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Sets;
import dev.weir.engine.catalyst.calls.ScalarCall;
import dev.weir.engine.catalyst.lift.jvm.Conversions;
import dev.weir.engine.catalyst.lift.jvm.Machine;
import dev.weir.engine.catalyst.lift.jvm.Route;
import dev.weir.engine.catalyst.lift.jvm.Value;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Lowering;
import dev.weir.engine.catalyst.lift.terms.Nulls;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.BoundMethod;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Signature;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Not;

/**
 * A call of a scalar function, as terms.
 *
 * @param skipped where the result is null without a call
 * @param fallback where, of the other rows, the function must be called after all
 * @param value the result for the rest
 */
record LiftedScalar(
    ScalarCall call, CallArguments arguments, Term skipped, Term fallback, Term value) {
  private static final Set<Op> COMPARING =
      Sets.immutableEnumSet(
          Op.CONSTANT,
          Op.INPUT,
          Op.CAST,
          Op.NOT,
          Op.AND,
          Op.OR,
          Op.IS_NULL,
          Op.LESS,
          Op.EQUAL,
          Op.STARTS_WITH,
          Op.ENDS_WITH);

  /** Throws a {@link Refusal} if it cannot be lifted. */
  static LiftedScalar of(ScalarCall call) {
    BoundMethod bound = call.method();
    if (!bound.code().deterministic()) {
      throw new Refusal("it is not deterministic");
    }
    Signature signature = bound.signature();
    Class<?> type = UserCode.load(bound.className());
    Machine machine = new Machine(bound.code());
    Method method;
    try {
      method = signature.find(type);
    } catch (NoSuchMethodException missing) {
      throw bound.code().failure(missing);
    }
    try {
      CallArguments arguments = new CallArguments(list(call.children()));
      List<Value> given = new ArrayList<>();
      if (!signature.isStatic()) {
        given.add(machine.instanceOf(type, UserDefinedFunction.class.isAssignableFrom(type)));
      }
      Route route = new Route();
      Value result =
          route.complete(on -> {
            given.addAll(arguments.toJvm(machine, on, signature));
            Value returned = machine.call(on, method, given);
            return new Value.Plain(
                Conversions.toSql(on, returned, signature.result().type(), call.dataType()));
          });
      return new LiftedScalar(
          call,
          arguments,
          arguments.areSkipped(signature.parameterTypes()),
          route.fallback(),
          result.term());
    } catch (Refusal refusal) {
      throw refusal.at(machine.lineOf(type, method));
    }
  }

  private Term direct() {
    return Term.direct(
        values -> call.with(ScalarCall.Standing.FALLBACK, seq(values)),
        value.type(),
        arguments.terms());
  }

  private Term orCalled(Term called, Term otherwise) {
    return fallback.isConstant()
        ? otherwise
        : Term.of(Op.IF, value.type(), fallback, called, otherwise);
  }

  Expression expression() {
    Term whole = Nulls.where(skipped, orCalled(direct(), value));
    List<Expression> inputs = arguments.expressions();
    Expression plain = Lowering.of(whole, inputs);
    return arguments.areFree() || computesOnce(whole, plain)
        ? plain
        : Lowering.ofEachOnce(whole, inputs);
  }

  /**
   * Tells whether there is only one argument to compute, and the expression does so exactly once.
   */
  private boolean computesOnce(Term whole, Expression plain) {
    List<Term> computed = arguments.terms().stream().filter(term -> !term.isConstant()).toList();
    return computed.size() == 1
        && call.deterministic()
        && Nulls.passesOn(whole, computed.get(0))
        && occurrences(
                arguments.expressions().get(arguments.terms().indexOf(computed.get(0))), plain)
            == 1;
  }

  private static int occurrences(Expression part, Expression whole) {
    return whole.equals(part)
        ? 1
        : list(whole.children()).stream().mapToInt(child -> occurrences(part, child)).sum();
  }

  /**
   * Returns a condition that is true where the call gives this answer, and is otherwise false or
   * null. It is a chain of "and", whose first links only compare columns and never throw, so that a
   * file's reader or a join can take them.
   */
  Expression gives(boolean answer) {
    if (!arguments.areFree() || !onlyCompares(fallback)) {
      return answer ? expression() : new Not(expression());
    }
    List<Term> links = new ArrayList<>(Logic.conjuncts(Logic.not(skipped)));
    Term rest = Term.TRUE;
    for (Term part : Logic.conjuncts(answer ? value : Logic.not(value))) {
      if (onlyCompares(part)) {
        links.add(Logic.or(fallback, part));
      } else {
        rest = Logic.and(rest, part);
      }
    }
    links.add(orCalled(answer ? direct() : Logic.not(direct()), rest));
    return Lowering.of(Logic.all(links), arguments.expressions());
  }

  private static boolean onlyCompares(Term condition) {
    return condition.parts().stream().allMatch(part -> COMPARING.contains(part.op()));
  }
}

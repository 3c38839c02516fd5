package dev.weir.engine.catalyst.lift;

import dev.weir.engine.catalyst.lift.jvm.Conversions;
import dev.weir.engine.catalyst.lift.jvm.Machine;
import dev.weir.engine.catalyst.lift.jvm.Route;
import dev.weir.engine.catalyst.lift.jvm.Value;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;

/** A call's arguments as terms. One that is a constant stays one, which often proves more. */
record CallArguments(List<Expression> expressions) {
  /** Tells whether computing it again, or not at all, costs nothing and shows nowhere. */
  static boolean isFree(Expression argument) {
    if (argument instanceof Cast cast) {
      return cast.dataType() instanceof NumericType
          && !(cast.child().dataType() instanceof DecimalType && !cast.foldable())
          && Cast.canUpCast(cast.child().dataType(), cast.dataType())
          && isFree(cast.child());
    }
    return argument instanceof Attribute
        || argument instanceof Literal
        || (argument instanceof GetStructField field && isFree(field.child()));
  }

  boolean areFree() {
    return expressions.stream().allMatch(CallArguments::isFree);
  }

  List<Term> terms() {
    return IntStream.range(0, expressions.size()).mapToObj(this::term).toList();
  }

  Term term(int index) {
    Expression argument = expressions.get(index);
    return argument instanceof Literal literal && literal.value() != null
        ? Term.constant(literal.value(), literal.dataType())
        : Term.input(index, argument.dataType());
  }

  Term isNull(int index) {
    return expressions.get(index).nullable() ? Logic.isNull(term(index)) : Term.FALSE;
  }

  /** Returns the condition that a null meets a primitive parameter, so that no call is made. */
  Term areSkipped(List<ValueType> parameters) {
    return IntStream.range(0, parameters.size())
        .filter(index -> !parameters.get(index).isNullable())
        .mapToObj(this::isNull)
        .reduce(Term.FALSE, Logic::or);
  }

  /** Returns an argument as a parameter or a field of this class holds it. */
  Value toJvm(Machine machine, Route route, int index, ValueType parameter, Class<?> declared) {
    Value value = Conversions.toJvm(machine, route, term(index), isNull(index), parameter);
    return declared.isPrimitive() ? new Value.Plain(value.term()) : value;
  }

  /** Returns all, for a method's last parameters. */
  List<Value> toJvm(Machine machine, Route route, Signature signature) {
    List<Value> values = new ArrayList<>();
    for (Signature.Slot slot : signature.parameters()) {
      values.add(
          toJvm(machine, route, values.size(), slot.type(), UserCode.load(slot.className())));
    }
    return values;
  }
}

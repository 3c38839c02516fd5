package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.types.Atom;
import dev.weir.engine.runtime.types.Declared;
import dev.weir.engine.runtime.types.OptionalType;
import dev.weir.engine.runtime.types.Primitive;
import dev.weir.engine.runtime.types.Untyped;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Field;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.IntegralType;

/** What {@link Converter} does to arguments and results, for the types that terms can hold. */
public final class Conversions {
  private static final List<Atom> ATOMS =
      List.of(
          Atom.BOOLEAN,
          Atom.BYTE,
          Atom.SHORT,
          Atom.INT,
          Atom.LONG,
          Atom.FLOAT,
          Atom.DOUBLE,
          Atom.STRING,
          Atom.LOCAL_DATE,
          Atom.INSTANT,
          Atom.LOCAL_DATE_TIME);

  private static final Field CONTENT = FieldUtils.getField(scala.Some.class, "value", true);

  private Conversions() {}

  public static Atom atomOf(DataType type) {
    return ATOMS.stream()
        .filter(atom -> atom.sqlType().orElseThrow().equals(type))
        .findFirst()
        .orElseThrow(() -> new Refusal("it has a value of the type " + type.simpleString()));
  }

  /** Returns the class that a query's value becomes for a parameter. */
  private static Atom atomOf(ValueType parameter, DataType given) {
    if (parameter instanceof Declared declared) {
      return atomOf(declared.jvm(), declared.type());
    }
    ValueType boxed = parameter instanceof Primitive primitive ? primitive.atom() : parameter;
    if (boxed == Untyped.ANY && !(given instanceof DatetimeType)) {
      return atomOf(given);
    }
    if (boxed instanceof Atom atom && ATOMS.contains(atom)) {
      return atom;
    }
    String type = boxed instanceof Atom atom ? atom.jvmClass().getName() : given.simpleString();
    throw new Refusal("it takes a value of the type " + type);
  }

  /** Returns an argument as an object. One for a primitive parameter is taken not to be null. */
  public static Value toJvm(
      Machine machine, Route route, Term value, Term isNull, ValueType parameter) {
    if (parameter instanceof OptionalType optional && optional.isScala()) {
      return route.branch(
          isNull,
          on -> machine.singleton(scala.None$.class),
          on -> {
            Instance some = new Instance(scala.Some.class);
            on.write(some, CONTENT, toJvm(machine, on, value, Term.FALSE, optional.element()));
            return some;
          });
    }
    Atom atom = atomOf(parameter, value.type());
    DataType wanted = atom.sqlType().orElseThrow();
    if (!value.is(wanted)
        && !(value.type() instanceof IntegralType && wanted instanceof IntegralType)) {
      throw new Refusal(
          "it is given a %s for a %s"
              .formatted(value.type().simpleString(), wanted.simpleString()));
    }
    return route.branch(
        parameter.isNullable() ? isNull : Term.FALSE,
        on -> Null.VALUE,
        on -> new Value.Boxed(atom, Arithmetic.widened(narrowed(on, value, wanted))));
  }

  /** Converts a whole number to another type, and throws if it does not fit. */
  static Term narrowed(Route route, Term value, DataType type) {
    if (type.defaultSize() >= value.type().defaultSize()) {
      return Arithmetic.cast(value, type);
    }
    long greatest = (1L << (type.defaultSize() * Byte.SIZE - 1)) - 1;
    Term wide = Arithmetic.cast(value, DataTypes.LongType);
    route.throwsIf(
        Comparisons.isOutside(wide, Term.constant(-greatest - 1), Term.constant(greatest)));
    return Term.of(Op.NARROW, type, wide);
  }

  /** Returns a method's result as the query sees it. */
  public static Term toSql(Route route, Value result, ValueType declared, DataType type) {
    if (result instanceof Value.Plain plain) {
      Atom atom = declared.equals(new Primitive(Atom.CHAR)) ? Atom.CHAR : atomOf(type);
      if (atom != Atom.CHAR && !plain.term().is(Arithmetic.widened(Term.input(0, type)).type())) {
        throw new Refusal("its result is declared as a " + type.simpleString());
      }
      return toSql(route, new Value.Boxed(atom, plain.term()), type);
    }
    boolean optional = declared instanceof OptionalType option && option.isScala();
    return route
        .each(
            result,
            (on, one) -> {
              if (optional
                  && one instanceof Instance option
                  && scala.Option.class.isAssignableFrom(option.type())) {
                Value content =
                    option.type() == scala.Some.class ? on.read(option, CONTENT) : Null.VALUE;
                return new Value.Plain(toSql(on, content, Untyped.ANY, type));
              }
              return new Value.Plain(
                  one.equals(Null.VALUE) ? Term.constant(null, type) : toSql(on, one, type));
            })
        .term();
  }

  static Term toSql(Route route, Value present, DataType type) {
    Atom wanted = atomOf(type);
    if (present instanceof Value.Boxed boxed) {
      Atom atom = boxed.atom();
      if (wanted == Atom.STRING && (atom == Atom.STRING || atom == Atom.CHAR)) {
        return Concatenation.textOf(route, boxed);
      }
      boolean isNumber = Number.class.isAssignableFrom(atom.jvmClass());
      if (atom == wanted
          || (isNumber && wanted == Atom.DOUBLE)
          || (atom == Atom.INT && wanted == Atom.LONG)) {
        return Arithmetic.narrowed(boxed.term(), type);
      }
    }
    throw new Refusal(
        "it gives a %s for a %s".formatted(present.type().getSimpleName(), type.simpleString()));
  }
}

package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.lift.JvmText;
import dev.weir.engine.runtime.types.Atom;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** The methods of {@link Integer} and the other boxes. */
final class BoxMethods {
  /** Those of a char give what their twins of an int give, which are the ones called. */
  private static final Set<String> CALLED_AS_THEY_ARE =
      Set.of(
          "isInfinite",
          "isFinite",
          "bitCount",
          "signum",
          "numberOfLeadingZeros",
          "numberOfTrailingZeros",
          "highestOneBit",
          "rotateLeft",
          "rotateRight",
          "isDigit",
          "isLetter",
          "isLetterOrDigit",
          "isUpperCase",
          "isLowerCase",
          "isWhitespace",
          "toUpperCase",
          "toLowerCase");

  private static final Map<String, Atom> UNBOXED =
      Map.of(
          "byteValue",
          Atom.BYTE,
          "shortValue",
          Atom.SHORT,
          "intValue",
          Atom.INT,
          "longValue",
          Atom.LONG,
          "floatValue",
          Atom.FLOAT,
          "doubleValue",
          Atom.DOUBLE);

  private BoxMethods() {}

  static @Nullable Value run(KnownCall call) {
    Atom atom = (Atom) Atom.of(call.owner()).orElseThrow();
    Atom unboxed = UNBOXED.get(call.name());
    if (unboxed != null) {
      return Value.of(Arithmetic.cast(call.term(0), unboxed.sqlType().orElseThrow()));
    }
    if (CALLED_AS_THEY_ARE.contains(call.name()) && call.isStatic()) {
      return Value.of(MathMethods.asItIs(call));
    }
    return switch (call.name()) {
      case "booleanValue", "charValue" -> Value.of(call.term(0));
      case "valueOf" -> {
        Term value =
            call.lastParameter().getSort() == Type.OBJECT ? parse(call, atom) : call.term(0);
        yield value == null || call.arguments().size() > 1 ? null : new Value.Boxed(atom, value);
      }
      case "parseInt", "parseLong" ->
          Optional.ofNullable(parse(call, atom)).map(Value::of).orElse(null);
      case "isNaN" -> Value.of(Comparisons.isNan(call.term(0)));
      case "sum" -> Value.of(Arithmetic.apply(Op.ADD, call.term(0), call.term(1)));
      case "min" -> Value.of(Arithmetic.apply(Op.MIN, call.term(0), call.term(1)));
      case "max" -> Value.of(Arithmetic.apply(Op.MAX, call.term(0), call.term(1)));
      case "compare" -> Value.of(compare(call, atom));
      case "compareTo" -> {
        call.route().throwsIf(Term.constant(call.peer(1).isEmpty()));
        yield Value.of(compare(call, atom));
      }
      case "equals" ->
          Value.of(
              call.peer(1)
                  .map(other ->
                      other.isFloating()
                          ? Logic.not(Logic.isSet(compare(call, atom)))
                          : Comparisons.equal(call.term(0), other))
                  .orElse(Term.FALSE));
      case "toString" ->
          call.arguments().size() > 1 || (atom == Atom.CHAR && call.form().equals("toString(I)"))
              ? null
              : Value.text(Concatenation.textOf(call.route(), new Value.Boxed(atom, call.term(0))));
      default -> null;
    };
  }

  private static Term compare(KnownCall call, Atom atom) {
    Term left = call.term(0);
    Term right = call.term(1);
    return switch (atom) {
      case FLOAT, DOUBLE -> Term.call(call.owner(), "compare", DataTypes.IntegerType, left, right);
      case INT, LONG -> Comparisons.compare(left, right, 0);
      default -> Arithmetic.apply(Op.SUBTRACT, left, right);
    };
  }

  /** Java reads other scripts' digits too, so anything unusual is left to it. */
  private static @Nullable Term parse(KnownCall call, Atom atom) {
    boolean decimal =
        call.arguments().size() == 1
            || call.term(call.arguments().size() - 1).equals(Term.constant(10));
    if (!decimal || (atom != Atom.INT && atom != Atom.LONG)) {
      return null;
    }
    Term text = TextMethods.textOf(call, 0);
    if (call.arguments().size() > 2) {
      text = TextMethods.substring(call.route(), text, call.term(1), call.term(2));
    }
    // Digits are read where they lie, since making a substring takes longer than reading it.
    Term[] range =
        new Term.Method(JvmText.class, "substring").equals(text.detail())
            ? text.operands().toArray(Term[]::new)
            : new Term[] {text, Term.constant(0), TextMethods.byteCount(text)};
    Term number = Term.call(JvmText.class, "wholeNumber", DataTypes.LongType, range);
    Term limit = Term.constant(atom == Atom.INT ? (long) Integer.MAX_VALUE : Long.MAX_VALUE);
    Term usual = Term.call(JvmText.class, "isWithin", DataTypes.BooleanType, number, limit);
    call.route().require(usual);
    return Arithmetic.cast(number, atom.sqlType().orElseThrow());
  }
}

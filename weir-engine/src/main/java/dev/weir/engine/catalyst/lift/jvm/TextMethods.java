package dev.weir.engine.catalyst.lift.jvm;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import com.google.common.collect.Lists;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.catalyst.lift.terms.Texts;
import dev.weir.engine.runtime.lift.JvmText;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@link String}'s methods. Positions and case are worked out on bytes for ASCII alone, and a
 * column may hold bytes that are not UTF-8; rows of either kind are left to the code itself.
 */
final class TextMethods {
  private static final Term START = Term.constant(0);

  private TextMethods() {}

  static @Nullable Value run(KnownCall call) {
    if (call.isStatic()) {
      return call.form().matches("valueOf\\(([ZCIJFD]|Object;)\\)")
          ? Value.text(Concatenation.textOf(call.route(), call.argument(0), call.lastParameter()))
          : null;
    }
    Term result = apply(call, call.route(), call.term(0));
    return result == null ? null : result.is(StringType) ? Value.text(result) : Value.of(result);
  }

  private static @Nullable Term apply(KnownCall call, Route route, Term text) {
    return switch (call.form()) {
      case "toString()" -> text;
      case "isEmpty()" -> Comparisons.equal(text, Texts.constant(""));
      case "length()" ->
          route.decide(Texts.isAscii(text)).equals(Term.TRUE)
              ? byteCount(text)
              : Term.call(JvmText.class, "length", IntegerType, text);
      case "hashCode()" -> Term.call(JvmText.class, "hash", IntegerType, text);
      case "trim()" -> Term.call(JvmText.class, "trim", StringType, text);
      case "concat(String;)" -> Concatenation.of(route, text, call.term(1));
      case "equals(Object;)" ->
          call.peer(1).map(other -> matches(route, Op.EQUAL, text, other)).orElse(Term.FALSE);
      case "equalsIgnoreCase(String;)" ->
          call.peer(1)
              .map(other ->
                  Comparisons.equal(
                      inCase(route, "toLowerCase", text), inCase(route, "toLowerCase", other)))
              .orElse(Term.FALSE);
      case "compareTo(String;)", "compareTo(Object;)" ->
          Comparisons.compare(text, textOf(call, 1), 0);
      case "startsWith(String;)" -> matches(route, Op.STARTS_WITH, text, call.term(1));
      case "endsWith(String;)" -> matches(route, Op.ENDS_WITH, text, call.term(1));
      case "contains(CharSequence;)" -> {
        Term part = textOf(call, 1);
        requireComparable(route, text, part);
        yield Logic.not(
            Comparisons.less(
                Term.call(JvmText.class, "indexOf", IntegerType, text, part, START), START));
      }
      case "toUpperCase()", "toLowerCase()", "toUpperCase(Locale;)", "toLowerCase(Locale;)" -> {
        if (call.arguments().size() == 1) {
          route.require(Term.call(JvmText.class, "hasPlainCase", BooleanType, text));
        } else {
          // The only locales that can be read are those that treat ASCII plainly.
          route.throwsIf(call.argument(1).test(Null.VALUE::equals));
        }
        yield inCase(route, call.name(), text);
      }
      case "charAt(I)" -> {
        route.require(Texts.isAscii(text));
        Term index = call.term(1);
        route.throwsIf(
            Logic.or(
                Comparisons.less(index, START),
                Logic.not(Comparisons.less(index, byteCount(text)))));
        yield Term.call(JvmText.class, "charAt", IntegerType, text, index);
      }
      case "substring(I)" -> substring(route, text, call.term(1), byteCount(text));
      case "substring(II)" -> substring(route, text, call.term(1), call.term(2));
      case "indexOf(String;)", "indexOf(I)" -> find(call, "indexOf", START);
      case "indexOf(String;I)", "indexOf(II)" -> find(call, "indexOf", call.term(2));
      case "lastIndexOf(String;)", "lastIndexOf(I)" -> find(call, "lastIndexOf");
      case "replace(CC)" ->
          replace(route, text, character(route, call.term(1)), character(route, call.term(2)));
      case "replace(CharSequence;CharSequence;)" ->
          replace(route, text, textOf(call, 1), textOf(call, 2));
      default -> null;
    };
  }

  static Term textOf(KnownCall call, int index) {
    Term text = call.term(index);
    call.route().throwsIf(Term.constant(!text.is(StringType)));
    return text;
  }

  static void requireValid(Route route, Term text) {
    if (!route.decide(Texts.isAscii(text)).equals(Term.TRUE)) {
      route.require(Texts.isValid(text));
    }
  }

  static Term character(Route route, Term code) {
    if (code.isNumber(number -> number >= 0 && number <= Character.MAX_VALUE)) {
      return Texts.constant(Character.toString((Integer) Objects.requireNonNull(code.detail())));
    }
    route.require(Term.call(JvmText.class, "isAsciiCharacter", BooleanType, code));
    return Term.of(Op.CHARACTER, StringType, code);
  }

  static Term byteCount(Term text) {
    return Term.of(Op.BYTE_COUNT, IntegerType, text);
  }

  private static Term matches(Route route, Op op, Term text, Term part) {
    if (op != Op.EQUAL || !Texts.isUnmistakable(text)) {
      requireComparable(route, text, part);
    }
    return op == Op.EQUAL ? Comparisons.equal(text, part) : Term.of(op, BooleanType, text, part);
  }

  private static void requireComparable(Route route, Term text, Term part) {
    if (!Texts.isUnmistakable(part)) {
      requireValid(route, text);
      requireValid(route, part);
    }
  }

  private static Term inCase(Route route, String method, Term text) {
    route.require(Texts.isAscii(text));
    return Term.call(JvmText.class, method, StringType, text);
  }

  static Term substring(Route route, Term text, Term from, Term to) {
    route.require(Texts.isAscii(text));
    route.throwsIf(Comparisons.isOutside(from, START, to));
    route.throwsIf(to.equals(byteCount(text)) ? Term.FALSE : Comparisons.less(byteCount(text), to));
    return Term.call(JvmText.class, "substring", StringType, text, from, to);
  }

  private static Term find(KnownCall call, String method, Term... from) {
    Term part = call.term(1).is(StringType) ? call.term(1) : character(call.route(), call.term(1));
    call.route().require(Texts.isAscii(call.term(0)));
    return Term.call(
        JvmText.class,
        method,
        IntegerType,
        Lists.asList(call.term(0), part, from).toArray(Term[]::new));
  }

  /** Java puts the replacement between all characters if the target is empty. */
  private static @Nullable Term replace(Route route, Term text, Term target, Term replacement) {
    if (!target.isConstant() || target.equals(Texts.constant(""))) {
      return null;
    }
    requireValid(route, text);
    requireValid(route, replacement);
    return Term.call(JvmText.class, "replace", StringType, text, target, replacement);
  }
}

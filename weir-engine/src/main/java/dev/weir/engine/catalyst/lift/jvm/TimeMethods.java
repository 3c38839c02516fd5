package dev.weir.engine.catalyst.lift.jvm;

import static org.apache.spark.sql.types.DataTypes.IntegerType;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.types.Atom;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Comparisons of {@code java.time}'s values, a date's parts, and constants of them. */
final class TimeMethods {
  private static final int LAST_YEAR = 9999;

  private TimeMethods() {}

  static @Nullable Value run(KnownCall call) {
    if (call.isStatic()) {
      return constant(call);
    }
    Term time = call.term(0);
    Term result =
        switch (call.name()) {
          case "isBefore" -> Comparisons.less(time, other(call));
          case "isAfter" -> Comparisons.less(other(call), time);
          case "isEqual" -> Comparisons.equal(time, other(call));
          case "equals" ->
              call.peer(1).map(other -> Comparisons.equal(time, other)).orElse(Term.FALSE);
          default -> call.owner() == LocalDate.class ? ofDate(call, time) : null;
        };
    return result == null ? null : Value.of(result);
  }

  private static @Nullable Term ofDate(KnownCall call, Term date) {
    return switch (call.name()) {
      case "compareTo" -> Comparisons.compare(date, other(call), 0);
      case "getYear" -> Term.of(Op.YEAR, IntegerType, date);
      case "getMonthValue" -> Term.of(Op.MONTH, IntegerType, date);
      case "getDayOfMonth" -> Term.of(Op.DAY, IntegerType, date);
      case "toEpochDay" ->
          Arithmetic.cast(Term.of(Op.EPOCH_DAY, IntegerType, date), DataTypes.LongType);
      default -> null;
    };
  }

  private static Term other(KnownCall call) {
    return call.peer(1).orElseThrow(call.route()::fail);
  }

  private static @Nullable Value constant(KnownCall call) {
    if (!call.arguments().stream()
        .allMatch(each ->
            !(each instanceof Instance) && !each.equals(Null.VALUE) && each.term().isConstant())) {
      return null;
    }
    IntFunction<String> text = index -> String.valueOf(call.term(index).detail());
    IntUnaryOperator number = index -> Integer.parseInt(text.apply(index));
    try {
      Temporal time =
          switch (call.owner().getSimpleName() + "." + call.form()) {
            case "LocalDate.of(III)" ->
                LocalDate.of(number.applyAsInt(0), number.applyAsInt(1), number.applyAsInt(2));
            case "LocalDate.parse(CharSequence;)" -> LocalDate.parse(text.apply(0));
            case "LocalDateTime.parse(CharSequence;)" -> LocalDateTime.parse(text.apply(0));
            case "Instant.parse(CharSequence;)" -> Instant.parse(text.apply(0));
            default -> null;
          };
      return time != null && fitsSql(time)
          ? new Value.Boxed((Atom) Atom.of(call.owner()).orElseThrow(), Term.constant(time))
          : null;
    } catch (DateTimeException malformed) {
      throw call.route().fail();
    }
  }

  private static boolean fitsSql(Temporal time) {
    Temporal local = time instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : time;
    return Math.abs(local.get(ChronoField.YEAR)) <= LAST_YEAR
        && (time instanceof LocalDate || time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
  }
}

package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Span;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The operators of the template language. */
final class Values {
  /** Longer numbers take very long to read and to print. */
  private static final int MOST_DIGITS = 1000;

  private static final Pattern NUMBER = Pattern.compile("-?(\\d+(\\.\\d+)?|\\.\\d+)");

  private Values() {}

  static String text(Object value) {
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  /** Variables are text, so text that spells a number counts as one. */
  static Optional<BigDecimal> asNumber(Object value) {
    String text = text(value).strip();
    return text.length() <= MOST_DIGITS && NUMBER.matcher(text).matches()
        ? Optional.of(new BigDecimal(text))
        : Optional.empty();
  }

  static BigDecimal number(Object value, Span use) {
    if (text(value).length() > MOST_DIGITS) {
      throw new ScriptException(
          use.position(),
          String.format(
              Locale.ROOT, "this goes past the limit of %,d digits for a number", MOST_DIGITS));
    }
    return asNumber(value)
        .orElseThrow(
            () -> new ScriptException(use.position(), "'" + text(value) + "' is not a number"));
  }

  static Object apply(Expr.Binary operation, Object left, Object right) {
    String operator = operation.operator();
    Span use = operation.span();
    if (operator.equals("==") || operator.equals("!=")) {
      boolean numeric = left instanceof Number && right instanceof Number;
      boolean equal =
          numeric
              ? number(left, use).compareTo(number(right, use)) == 0
              : text(left).equals(text(right));
      return equal == operator.equals("==");
    }
    if (operator.equals("+") && (left instanceof String || right instanceof String)) {
      if (text(left).length() + text(right).length() > Pieces.MOST_CHARACTERS) {
        throw Pieces.tooLong(use.position());
      }
      return text(left) + text(right);
    }
    try {
      return arithmetic(operator, number(left, use), number(right, use));
    } catch (ArithmeticException failure) {
      throw new ScriptException(use.position(), "division by zero in this template");
    }
  }

  private static Object arithmetic(String operator, BigDecimal left, BigDecimal right) {
    boolean whole = left.scale() == 0 && right.scale() == 0;
    return switch (operator) {
      case "<" -> left.compareTo(right) < 0;
      case "<=" -> left.compareTo(right) <= 0;
      case ">" -> left.compareTo(right) > 0;
      case ">=" -> left.compareTo(right) >= 0;
      case "+" -> left.add(right);
      case "-" -> left.subtract(right);
      case "*" -> left.multiply(right, MathContext.DECIMAL128);
      case "/" ->
          whole ? left.divideToIntegralValue(right) : left.divide(right, MathContext.DECIMAL64);
      default -> left.remainder(right);
    };
  }
}

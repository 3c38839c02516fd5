package dev.weir.engine.catalyst.lift.terms;

/**
 * What a {@link Term} does with its operands. None throws, so the optimizer may reorder them.
 * Arithmetic is the JVM's; comparisons are SQL's, in which NaN is the greatest number.
 */
public enum Op {
  CONSTANT,
  /** The detail is the input's index. */
  INPUT,
  /** The user's own code. The detail is a {@link Term.Direct}. */
  DIRECT,
  IF,
  NOT,
  AND,
  OR,
  IS_NULL,
  IS_NAN,
  LESS,
  EQUAL,
  /** Negative, zero or positive, as in Java. The detail is the result for NaN. */
  COMPARE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER,
  NEGATE,
  ABS,
  MIN,
  MAX,
  SQRT,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_UNSIGNED,
  CAST,
  /** A cast to a smaller integer, of a number that is known to fit. */
  NARROW,
  CONCAT,
  BYTE_COUNT,
  STARTS_WITH,
  ENDS_WITH,
  CHARACTER,
  YEAR,
  MONTH,
  DAY,
  EPOCH_DAY,
  /** A static method. The detail is a {@link Term.Method}. */
  CALL
}

package dev.weir.engine.catalyst.lift.terms;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.weir.engine.runtime.lift.JvmText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Text, and the conditions under which its bytes can stand for Java's UTF-16 units. */
public final class Texts {
  private Texts() {}

  public static Term constant(String text) {
    Term constant = Term.constant(text);
    if (!text.equals(String.valueOf(constant.detail()))) {
      throw new Refusal("it has text with half a surrogate pair");
    }
    return constant;
  }

  static boolean isAsciiConstant(Term text) {
    return text.isConstant() && isAscii(text).equals(Term.TRUE);
  }

  /** Tells whether it is a constant that no malformed bytes are decoded as any part of. */
  public static boolean isUnmistakable(Term text) {
    return text.isConstant() && !String.valueOf(text.detail()).contains("\uFFFD");
  }

  public static Term isAscii(Term text) {
    return holds("isAscii", text);
  }

  public static Term isValid(Term text) {
    return holds("isValid", text);
  }

  /** Asks it of the inputs, since what is made from them was guarded when it was made. */
  private static Term holds(String test, Term text) {
    Map<Term, Term> answers = new HashMap<>();
    for (Term part : text.parts()) {
      if (part.is(StringType)) {
        List<Term> ofOperands =
            part.operands().stream()
                .map(operand -> answers.getOrDefault(operand, Term.TRUE))
                .toList();
        answers.put(
            part,
            switch (part.op()) {
              case CONSTANT, INPUT -> Term.call(JvmText.class, test, BooleanType, part);
              case IF -> Logic.choose(part.operand(0), ofOperands.get(1), ofOperands.get(2));
              default -> Logic.all(ofOperands);
            });
      }
    }
    return Objects.requireNonNull(answers.get(text));
  }

  public static Term concat(Term left, Term right) {
    Term empty = constant("");
    if (left.equals(empty) || right.equals(empty)) {
      return left.equals(empty) ? right : left;
    }
    return Term.of(Op.CONCAT, StringType, left, right);
  }
}

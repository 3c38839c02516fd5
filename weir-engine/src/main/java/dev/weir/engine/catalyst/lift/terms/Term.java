package dev.weir.engine.catalyst.lift.terms;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.weir.engine.catalyst.nodes.Expressions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoublePredicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A value computed from a function's inputs. Equal terms are one object, so a value that is used
 * twice costs nothing more, and comparing two terms never walks them.
 */
public final class Term {
  private static final Interner<Term> KNOWN = Interners.newWeakInterner();
  private static final int HUGE = 1 << 20;
  private static final int DEEPEST = 200;

  public static final Term TRUE = constant(true, DataTypes.BooleanType);
  public static final Term FALSE = constant(false, DataTypes.BooleanType);

  /** A static method that never throws. */
  public record Method(Class<?> owner, String name) {}

  /** Makes the expression that runs the user's own code on these arguments. */
  public interface Direct {
    Expression on(List<Expression> arguments);
  }

  private final Op op;
  private final DataType type;
  private final List<Term> operands;
  private final @Nullable Object detail;
  private final int hash;
  private final int size;
  private final int depth;

  private Term(Op op, DataType type, @Nullable Object detail, List<Term> operands) {
    this.op = op;
    this.type = type;
    this.detail = detail;
    this.operands = operands;
    this.hash = Objects.hash(op.name(), detail, operands);
    this.size = Math.min(HUGE, 1 + operands.stream().mapToInt(Term::size).sum());
    this.depth = 1 + operands.stream().mapToInt(operand -> operand.depth).max().orElse(0);
    if (depth > DEEPEST) {
      throw Refusal.tooLarge();
    }
  }

  /** Takes a value in Spark's internal form, or null. */
  public static Term constant(@Nullable Object value, DataType type) {
    return KNOWN.intern(new Term(Op.CONSTANT, type, value, List.of()));
  }

  /** Takes a boxed primitive, a string or a time. */
  public static Term constant(Object value) {
    Literal literal = Expressions.literal(value);
    return constant(literal.value(), literal.dataType());
  }

  public static Term zero(DataType type) {
    return Arithmetic.cast(constant(0), type);
  }

  public static Term input(int index, DataType type) {
    return KNOWN.intern(new Term(Op.INPUT, type, index, List.of()));
  }

  public static Term direct(Direct code, DataType type, List<Term> arguments) {
    return new Term(Op.DIRECT, type, code, arguments);
  }

  public static Term call(Class<?> owner, String name, DataType type, Term... arguments) {
    return of(Op.CALL, type, new Method(owner, name), List.of(arguments));
  }

  public static Term of(Op op, DataType type, Term... operands) {
    return of(op, type, null, List.of(operands));
  }

  /** Constants are computed by the very expression that would compute any other value. */
  static Term of(Op op, DataType type, @Nullable Object detail, List<Term> operands) {
    Term term = new Term(op, type, detail, operands);
    if (!operands.stream().allMatch(operand -> operand.isConstant() && operand.detail != null)) {
      return KNOWN.intern(term);
    }
    Object value =
        Translation.of(term, operands.stream().map(Translation::constant).toList())
            .eval(InternalRow.empty());
    // Only a division by zero gives null, and a guard keeps its result from being used.
    return value == null ? zero(type) : constant(value, type);
  }

  public Op op() {
    return op;
  }

  public DataType type() {
    return type;
  }

  public List<Term> operands() {
    return operands;
  }

  public Term operand(int index) {
    return operands.get(index);
  }

  public @Nullable Object detail() {
    return detail;
  }

  /** Returns the number of nodes that it would have as a tree. */
  public int size() {
    return size;
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  public boolean isFloating() {
    return is(DataTypes.DoubleType) || is(DataTypes.FloatType);
  }

  public boolean is(DataType wanted) {
    return type.equals(wanted);
  }

  /** Tells whether it is a constant number, and passes the test. */
  public boolean isNumber(DoublePredicate test) {
    return isConstant() && detail instanceof Number number && test.test(number.doubleValue());
  }

  /** Returns itself and all that it is computed from, each once, and after its own operands. */
  public Set<Term> parts() {
    Set<Term> parts = new LinkedHashSet<>();
    addTo(parts);
    return parts;
  }

  private void addTo(Set<Term> parts) {
    if (!parts.contains(this)) {
      operands.forEach(operand -> operand.addTo(parts));
      parts.add(this);
    }
  }

  /** Returns the term with some parts replaced, and simplified anew. */
  public Term with(Map<Term, Term> replacements) {
    Map<Term, Term> done = new HashMap<>(replacements);
    for (Term part : parts()) {
      if (!done.containsKey(part)) {
        done.put(
            part,
            part.over(part.operands.stream().map(each -> done.getOrDefault(each, each)).toList()));
      }
    }
    return Objects.requireNonNull(done.get(this));
  }

  private Term over(List<Term> others) {
    if (others.equals(operands)) {
      return this;
    }
    return switch (op) {
      case IF -> Logic.choose(others.get(0), others.get(1), others.get(2));
      case NOT -> Logic.not(others.get(0));
      case AND -> Logic.and(others.get(0), others.get(1));
      case OR -> Logic.or(others.get(0), others.get(1));
      default -> of(op, type, detail, others);
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Term term
            && hash == term.hash
            && op == term.op
            && type.equals(term.type)
            && Objects.equals(detail, term.detail)
            && operands.equals(term.operands));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}

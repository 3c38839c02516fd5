package dev.weir.engine.catalyst.nodes;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.runtime.UserCode;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;

/** Helps to write the Java that Spark compiles for a query. */
public final class Code {
  private Code() {}

  /**
   * Returns an expression's generated form: these statements, which set its value and null flag.
   */
  public static ExprCode of(ExprCode result, String statements) {
    return new ExprCode(
        new CodeBlock(seq(List.of(statements)), seq(List.of())), result.isNull(), result.value());
  }

  /** Declares an expression's value, and its flag as null. */
  public static String declareNull(ExprCode result, DataType type) {
    return "boolean %s = true;\n%s %s = %s;\n"
        .formatted(
            result.isNull(),
            CodeGenerator.javaType(type),
            result.value(),
            CodeGenerator.defaultValue(type, false));
  }

  /** Sets an expression's value from a boxed one that may be null. */
  public static String assignBoxed(
      CodegenContext context, ExprCode result, DataType type, String boxed) {
    String name = context.freshName("boxed");
    return """
    Object %1$s = %2$s;
    if (%1$s != null) {
      %3$s = false;
      %4$s = (%5$s) %1$s;
    }
    """
        .formatted(name, boxed, result.isNull(), result.value(), CodeGenerator.boxedType(type));
  }

  /** Returns a value as an object, or null. */
  public static String boxed(ExprCode value, DataType type) {
    String object =
        CodeGenerator.isPrimitiveType(type)
            ? CodeGenerator.boxedType(type) + ".valueOf(" + value.value() + ")"
            : value.value().toString();
    return "(%s ? null : (Object) %s)".formatted(value.isNull(), object);
  }

  /** Returns the code for an object that the plan holds. */
  public static String reference(CodegenContext context, Object value) {
    return context.addReferenceObj("reference", value, value.getClass().getName());
  }

  /** Declares a field that each task sets once, and returns its name. */
  public static String field(CodegenContext context, String className, String value) {
    return context.addMutableState(
        className, "part", name -> "%s = (%s) %s;".formatted(name, className, value), true, true);
  }

  public static String field(CodegenContext context, Class<?> type, String value) {
    return field(context, type.getName(), value);
  }

  /** Wraps statements that run a user's code, so that what they throw names the function. */
  public static String guarded(CodegenContext context, UserCode code, String statements) {
    return "try {\n%1$s\n} catch (Throwable %2$s) {\nthrow %3$s.failure(%2$s);\n}\n"
        .formatted(statements, context.freshName("thrown"), reference(context, code));
  }

  /** Joins statements, in methods of their own where one method would grow too long to compile. */
  public static String split(CodegenContext context, List<String> statements) {
    return context.splitExpressionsWithCurrentInputs(
        seq(statements),
        "part",
        seq(List.of()),
        "void",
        body -> body,
        calls -> calls.mkString("", ";\n", ";"));
  }

  /** Returns new names for a value and its null flag. */
  public static ExprCode fresh(CodegenContext context, DataType type) {
    return ExprCode.apply(
        JavaCode.isNullVariable(context.freshName("isNull")),
        JavaCode.variable(context.freshName("value"), type));
  }
}

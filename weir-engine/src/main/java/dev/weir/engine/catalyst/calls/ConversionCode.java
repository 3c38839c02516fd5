package dev.weir.engine.catalyst.calls;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Atom;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Exact;
import dev.weir.engine.runtime.types.Primitive;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * Generates the conversions between a query's values and a function's. Numbers and text are
 * converted inline, without boxing; everything else calls the same {@link Converter} as the plain
 * path.
 */
public final class ConversionCode {
  private ConversionCode() {}

  /** Returns the condition that no null meets a primitive parameter. */
  public static String noneSkipped(List<ValueType> parameters, List<ExprCode> arguments) {
    return IntStream.range(0, parameters.size())
        .filter(index -> !parameters.get(index).isNullable())
        .mapToObj(index -> " && !" + arguments.get(index).isNull())
        .collect(joining("", "true", ""));
  }

  /** Returns an argument as the class that the JVM declares for it. */
  public static String toJvm(
      ExprCode argument, DataType sql, Signature.Slot slot, Supplier<String> converter) {
    Class<?> primitive = primitiveOf(slot.className());
    Atom atom = atomOf(slot.type());
    String plain = atom == null ? null : inline(argument.value().toString(), sql, atom);
    if (plain == null) {
      String converted = "%s.toJvm(%s)".formatted(converter.get(), Code.boxed(argument, sql));
      return primitive == null
          ? "(%s) %s".formatted(slot.className(), converted)
          : "((%s) %s).%sValue()"
              .formatted(ClassUtils.primitiveToWrapper(primitive).getName(), converted, primitive);
    }
    if (primitive != null) {
      return plain;
    }
    String object =
        atom == Atom.STRING
            ? plain
            : "%s.valueOf(%s)"
                .formatted(CodeGenerator.boxedType(slot.type().sqlType().orElseThrow()), plain);
    if (argument.isNull().toString().equals("true")) {
      // Janino fails on a constant condition that picks the null.
      return "(%s) null".formatted(slot.className());
    }
    return "(%s) (%s ? null : %s)".formatted(slot.className(), argument.isNull(), object);
  }

  /** Returns the statements that give an expression the result of a call. */
  public static String toSql(
      CodegenContext context,
      String call,
      Signature.Slot slot,
      ExprCode result,
      Supplier<String> converter) {
    DataType sql = slot.type().sqlType().orElseThrow();
    Class<?> primitive = primitiveOf(slot.className());
    if (primitive != null && primitive != char.class) {
      return "%s = %s;\n%s = false;".formatted(result.value(), call, result.isNull());
    }
    if (slot.className().equals(String.class.getName())) {
      return Code.assignBoxed(context, result, sql, "UTF8String.fromString(" + call + ")");
    }
    boolean isBox =
        CodeGenerator.isPrimitiveType(sql)
            && slot.className().equals("java.lang." + CodeGenerator.boxedType(sql));
    return Code.assignBoxed(
        context, result, sql, isBox ? call : "%s.toSql(%s)".formatted(converter.get(), call));
  }

  private static @Nullable String inline(String value, DataType sql, Atom atom) {
    boolean same = atom.sqlType().orElseThrow().equals(sql);
    return switch (atom) {
      case BOOLEAN, BYTE, SHORT, LONG, FLOAT, DOUBLE ->
          same ? "(%s) %s".formatted(CodeGenerator.javaType(sql), value) : null;
      case INT ->
          same
              ? value
              : sql instanceof LongType ? Exact.class.getName() + ".toInt(" + value + ")" : null;
      case STRING -> value + ".toString()";
      default -> null;
    };
  }

  private static @Nullable Atom atomOf(ValueType type) {
    if (type instanceof Primitive primitive) {
      return primitive.atom();
    }
    return type instanceof Atom atom ? atom : null;
  }

  private static @Nullable Class<?> primitiveOf(String className) {
    return className.matches("boolean|byte|short|int|long|float|double|char")
        ? UserCode.load(className)
        : null;
  }
}

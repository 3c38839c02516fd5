package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.Code;
import dev.weir.engine.catalyst.ConversionCode;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.BuiltInAggregation;
import dev.weir.engine.runtime.aggregate.LiveRow;
import dev.weir.engine.runtime.aggregate.LongKeys;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.RowAggregation;
import dev.weir.engine.runtime.aggregate.RowKeys;
import dev.weir.engine.runtime.aggregate.StateRow;
import dev.weir.engine.runtime.aggregate.TypedAggregation;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Signature;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Generates the work for one input row: find its group, then update each aggregate. A user's method
 * is called from here rather than from shared code, so the JIT sees one target and inlines it.
 */
final class AddRowCode {
  private final CodegenContext context;
  private final Phase phase;
  private final String table;
  private final List<ExprCode> input;
  private final List<DataType> inputTypes;
  private final String group;

  AddRowCode(
      CodegenContext context,
      Phase phase,
      String table,
      List<ExprCode> input,
      List<DataType> inputTypes) {
    this.context = context;
    this.phase = phase;
    this.table = table;
    this.input = input;
    this.inputTypes = inputTypes;
    this.group = context.freshName("group");
  }

  String generate() {
    StringBuilder code = new StringBuilder(findGroup());
    code.append("%s.ensureCreated(%s);\n".formatted(table, group));
    for (int index = 0; index < phase.calls().size(); index++) {
      Phase.Call call = phase.calls().get(index);
      String add = add(call, index);
      if (call.input() == Phase.Input.FILTERED_ARGUMENTS) {
        ExprCode filter = input.get(call.firstOrdinal());
        add = "if (!%s && %s) {\n%s}\n".formatted(filter.isNull(), filter.value(), add);
      }
      code.append(add);
    }
    return code.toString();
  }

  private String findGroup() {
    if (!LongKeys.canHold(phase.keyTypes())) {
      ExprCode key = row(phase.keyTypes());
      return "%s\nint %s = ((%s) %s.keys()).groupOfKey(%s);\n"
          .formatted(key.code(), group, RowKeys.class.getName(), table, key.value());
    }
    String keys = "((%s) %s.keys())".formatted(LongKeys.class.getName(), table);
    return phase.keyTypes().isEmpty()
        ? "int %s = %s.nullGroup();\n".formatted(group, keys)
        : "int %1$s = %2$s ? %4$s.nullGroup() : %4$s.groupOf((long) %3$s);\n"
            .formatted(group, input.get(0).isNull(), input.get(0).value(), keys);
  }

  /** Writes the first input columns into a row. */
  private ExprCode row(List<DataType> types) {
    context.currentVars_$eq(seq(input));
    return GenerateUnsafeProjection.createCode(context, seq(Rows.references(types, 0)), false);
  }

  private String add(Phase.Call call, int index) {
    Aggregation aggregation = call.aggregation();
    String state = Code.field(context, StateRow.class, "%s.state(%d)".formatted(table, index));
    String accumulator = "%s.accumulator(%d)".formatted(table, index);
    String move = "%s.moveTo(%s);\n".formatted(state, group);
    if (aggregation instanceof BuiltInAggregation builtIn
        && builtIn.function() instanceof DeclarativeAggregate) {
      return move + addBuiltIn(builtIn, call.firstArgument(), state);
    }
    if (aggregation instanceof RowAggregation rows) {
      return move
          + addToRow(
              rows,
              call.firstArgument(),
              opened(RowAggregation.Instance.class, accumulator),
              state);
    }
    if (aggregation instanceof TypedAggregation typed) {
      return move
          + addTyped(
              typed,
              call.firstArgument(),
              opened(TypedAggregation.Instance.class, accumulator),
              state);
    }
    ExprCode row = row(inputTypes);
    return "%s%s\n%s.add(%s, %s);\n"
        .formatted(
            move,
            row.code(),
            Code.field(context, Accumulator.class, accumulator),
            state,
            row.value());
  }

  private static String opened(Class<?> type, String accumulator) {
    return "((%s) %s)".formatted(type.getName(), accumulator);
  }

  private String addBuiltIn(BuiltInAggregation builtIn, int firstArgument, String state) {
    List<DataType> cells = builtIn.cells();
    // A column with no variable is read from INPUT_ROW.
    List<@Nullable ExprCode> variables = new ArrayList<>(Collections.nCopies(cells.size(), null));
    variables.addAll(input);
    context.currentVars_$eq(seq(variables));
    context.INPUT_ROW_$eq(state);
    List<ExprCode> next =
        builtIn.updates(firstArgument).stream().map(update -> update.genCode(context)).toList();
    context.INPUT_ROW_$eq(null);
    StringBuilder code = new StringBuilder();
    next.forEach(value -> code.append(value.code()).append('\n'));
    for (int cell = 0; cell < cells.size(); cell++) {
      code.append(
              CodeGenerator.updateColumn(state, cells.get(cell), cell, next.get(cell), true, false))
          .append('\n');
    }
    return code.toString();
  }

  @SuppressWarnings("deprecation") // See RowAggregation.
  private String addToRow(RowAggregation rows, int first, String instance, String state) {
    String function =
        Code.field(context, UserDefinedAggregateFunction.class, instance + ".function()");
    String buffer =
        Code.field(context, LiveRow.class, "%s.buffer().over(%s)".formatted(instance, state));
    String arguments = Code.field(context, LiveRow.class, instance + ".input()");
    String cells = Code.field(context, StateRow.class, arguments + ".cells()");
    StringBuilder code = new StringBuilder();
    for (int index = 0; index < rows.input().length(); index++) {
      ExprCode argument = input.get(first + index);
      DataType type = inputTypes.get(first + index);
      if (LiveRow.isPlainNumber(type) && type.equals(rows.input().fields()[index].dataType())) {
        code.append(CodeGenerator.updateColumn(cells, type, index, argument, true, false))
            .append('\n');
      } else {
        code.append(
            "%s.update(%d, %s.toJvm(%s));\n"
                .formatted(cells, index, converter(instance, index), Code.boxed(argument, type)));
      }
    }
    return Code.guarded(
        context, rows.code(), code + "%s.update(%s, %s);".formatted(function, buffer, arguments));
  }

  private String addTyped(TypedAggregation typed, int first, String instance, String state) {
    String function = Code.field(context, Aggregator.class, instance + ".function()");
    ExprCode argument = input.get(first);
    Signature.Slot slot = new Signature.Slot(typed.input(), Object.class.getName());
    String value =
        ConversionCode.toJvm(argument, typed.inputType(), slot, () -> converter(instance, 0));
    String reduce =
        "%1$s.setObject(0, %2$s.reduce(%1$s.object(0), %3$s));".formatted(state, function, value);
    return "if (%s) {\n%s}\n"
        .formatted(
            ConversionCode.noneSkipped(List.of(typed.input()), List.of(argument)),
            Code.guarded(context, typed.code(), reduce));
  }

  private String converter(String instance, int argument) {
    return Code.field(
        context, Converter.class, "%s.arguments().converter(%d)".formatted(instance, argument));
  }
}

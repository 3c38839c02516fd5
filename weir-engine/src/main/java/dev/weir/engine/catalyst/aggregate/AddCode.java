package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.calls.ConversionCode;
import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.BuiltInAggregation;
import dev.weir.engine.runtime.aggregate.ExactSum;
import dev.weir.engine.runtime.aggregate.FlinkAggregation;
import dev.weir.engine.runtime.aggregate.LiveRow;
import dev.weir.engine.runtime.aggregate.ObjectCell;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.RowAggregation;
import dev.weir.engine.runtime.aggregate.StateRow;
import dev.weir.engine.runtime.aggregate.StateShape;
import dev.weir.engine.runtime.aggregate.Totals;
import dev.weir.engine.runtime.aggregate.TypedAggregation;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.StructuredType;
import dev.weir.engine.runtime.types.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Generates the statements that add one row's arguments to an aggregate's state. A user's method is
 * called from here rather than from shared code, so the JIT sees one target and inlines it.
 *
 * @param state names the {@link StateRow}, which is at the row's group
 * @param accumulator is the code for the task's {@link Accumulator}
 */
record AddCode(
    CodegenContext context,
    String state,
    String accumulator,
    List<ExprCode> arguments,
    List<DataType> types) {

  String generate(Phase.Call call) {
    Aggregation aggregation = call.aggregation();
    if (aggregation instanceof BuiltInAggregation builtIn
        && builtIn.function() instanceof DeclarativeAggregate) {
      return addBuiltIn(builtIn);
    }
    if (aggregation instanceof ExactSum) {
      return "if (!%s) %s.add(%s, %s);"
          .formatted(
              arguments.get(0).isNull(), ExactSum.class.getName(), state, arguments.get(0).value());
    }
    if (aggregation instanceof Totals totals) {
      return IntStream.range(0, totals.totals().size())
          .mapToObj(cell -> addTo(totals.totals().get(cell), cell))
          .collect(joining());
    }
    if (aggregation instanceof RowAggregation rows) {
      return addToRow(rows);
    }
    if (aggregation instanceof TypedAggregation typed) {
      Optional<String> direct = addTyped(typed);
      if (direct.isPresent()) {
        return direct.get();
      }
    }
    if (aggregation instanceof FlinkAggregation flink && flink.contract().changesInPlace()) {
      return accumulate(flink);
    }
    return addThroughContract(call.firstArgument());
  }

  private String addTo(Totals.Total total, int cell) {
    ExprCode argument = arguments.get(total.argument());
    String value =
        total.kind() == Totals.Kind.COUNT
            ? ""
            : ", (%s) %s".formatted(total.floating() ? "double" : "long", argument.value());
    return "if (!%s) %s.%s(%s, %d%s);\n"
        .formatted(
            argument.isNull(),
            Totals.class.getName(),
            total.kind().name().toLowerCase(Locale.ROOT),
            state,
            cell,
            value);
  }

  private String addThroughContract(int firstArgument) {
    String row =
        Code.field(
            context,
            GenericInternalRow.class,
            "new %s(%d)"
                .formatted(GenericInternalRow.class.getName(), firstArgument + arguments.size()));
    StringBuilder code = new StringBuilder();
    for (int index = 0; index < arguments.size(); index++) {
      code.append(
          "%s.update(%d, %s);\n"
              .formatted(
                  row, firstArgument + index, Code.boxed(arguments.get(index), types.get(index))));
    }
    return code
        + "%s.add(%s, %s);"
            .formatted(Code.field(context, Accumulator.class, accumulator), state, row);
  }

  private String addBuiltIn(BuiltInAggregation builtIn) {
    List<DataType> cells = builtIn.cells();
    // A column with no variable is read from INPUT_ROW.
    List<@Nullable ExprCode> variables = new ArrayList<>(Collections.nCopies(cells.size(), null));
    arguments.forEach(argument -> variables.add(Code.of(argument, "")));
    context.currentVars_$eq(seq(variables));
    context.INPUT_ROW_$eq(state);
    List<ExprCode> next =
        builtIn.updates(0).stream().map(update -> update.genCode(context)).toList();
    context.INPUT_ROW_$eq(null);
    context.currentVars_$eq(null);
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
  private String addToRow(RowAggregation rows) {
    String instance = opened(RowAggregation.Instance.class);
    String function =
        Code.field(context, UserDefinedAggregateFunction.class, instance + ".function()");
    String buffer =
        Code.field(context, LiveRow.class, "%s.buffer().over(%s)".formatted(instance, state));
    String input = Code.field(context, LiveRow.class, instance + ".input()");
    String cells = Code.field(context, StateRow.class, input + ".cells()");
    StringBuilder code = new StringBuilder();
    for (int index = 0; index < arguments.size(); index++) {
      DataType type = types.get(index);
      if (LiveRow.isPlainNumber(type) && type.equals(rows.input().fields()[index].dataType())) {
        code.append(
                CodeGenerator.updateColumn(cells, type, index, arguments.get(index), true, false))
            .append('\n');
      } else {
        code.append(
            "%s.update(%d, %s.toJvm(%s));\n"
                .formatted(
                    cells,
                    index,
                    converter(instance, index),
                    Code.boxed(arguments.get(index), type)));
      }
    }
    return Code.guarded(
        context, rows.code(), code + "%s.update(%s, %s);".formatted(function, buffer, input));
  }

  /** Returns empty if the input is built from fields that are not all primitive. */
  private Optional<String> addTyped(TypedAggregation typed) {
    String instance = opened(TypedAggregation.Instance.class);
    StringBuilder code = new StringBuilder();
    String input;
    if (typed.spread()) {
      StructuredType type = (StructuredType) typed.input();
      StateShape shape = StateShape.of(UserCode.load(type.className()));
      if (shape.fields().size() != arguments.size()) {
        return Optional.empty();
      }
      String fields =
          Code.field(
              context,
              StateRow.class,
              "new %s(%s)"
                  .formatted(
                      StateRow.class.getName(),
                      Code.reference(context, new StateRow.Layout(shape.cells()))));
      for (int index = 0; index < arguments.size(); index++) {
        StructuredType.Member member = type.members().get(index);
        int cell = shape.fields().indexOf(member.name());
        if (cell < 0) {
          return Optional.empty();
        }
        code.append(
            "%s.set%s(%d, %s);\n"
                .formatted(
                    fields,
                    StringUtils.capitalize(member.className()),
                    cell,
                    argument(instance, index, member.type(), member.className())));
      }
      input =
          "%s.get(%s)"
              .formatted(
                  Code.field(context, ObjectCell.class, Code.reference(context, shape) + ".open()"),
                  fields);
    } else {
      input = argument(instance, 0, typed.input(), Object.class.getName());
    }
    String function = Code.field(context, Aggregator.class, instance + ".function()");
    code.append(
        "%1$s.set(%2$s, %3$s.reduce(%1$s.get(%2$s), %4$s));"
            .formatted(
                Code.field(context, ObjectCell.class, instance + ".cell()"),
                state,
                function,
                input));
    return Optional.of(
        "if (%s) {\n%s}\n"
            .formatted(
                ConversionCode.noneSkipped(typed.parameters(), arguments),
                Code.guarded(context, typed.code(), code.toString())));
  }

  private String accumulate(FlinkAggregation flink) {
    String instance = opened(FlinkAggregation.Instance.class);
    List<Signature.Slot> parameters = flink.add().parameters();
    String values =
        IntStream.range(0, arguments.size())
            .mapToObj(index ->
                ", "
                    + argument(
                        instance,
                        index,
                        parameters.get(index).type(),
                        parameters.get(index).className()))
            .collect(joining());
    String stateClass =
        flink.accumulateIn(UserCode.load(flink.className())).getParameterTypes()[0].getTypeName();
    String code =
        "%1$s %2$s = (%1$s) %3$s.get(%4$s);\n%5$s.accumulate(%2$s%6$s);\n%3$s.set(%4$s, %2$s);"
            .formatted(
                stateClass,
                context.freshName("soFar"),
                Code.field(context, ObjectCell.class, instance + ".cell()"),
                state,
                Code.field(context, flink.className(), instance + ".function()"),
                values);
    return "if (%s) {\n%s}\n"
        .formatted(
            ConversionCode.noneSkipped(flink.add().parameterTypes(), arguments),
            Code.guarded(context, flink.code(), code));
  }

  private String argument(String instance, int index, ValueType type, String className) {
    return ConversionCode.toJvm(
        arguments.get(index),
        types.get(index),
        new Signature.Slot(type, className),
        () -> converter(instance, index));
  }

  private String opened(Class<?> type) {
    return "((%s) %s)".formatted(type.getName(), accumulator);
  }

  private String converter(String instance, int argument) {
    return Code.field(
        context, Converter.class, "%s.arguments().converter(%d)".formatted(instance, argument));
  }
}

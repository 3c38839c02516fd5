package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.list;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.aggregate.Accumulators;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.RowAdder;
import dev.weir.engine.runtime.aggregate.StateRow;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;

/** Generates one tight loop for each aggregate, which adds a batch of rows to their groups. */
public final class AddLoops {
  private final CodegenContext context;
  private final List<Phase.Call> calls;
  private final List<DataType> inputTypes;
  private final String accumulators;
  private final IntFunction<ExprCode> column;

  /**
   * Prepares the loops.
   *
   * @param accumulators the code for the task's {@link Accumulators}
   * @param column gives the code that reads an input column at the index {@code row}
   */
  AddLoops(
      CodegenContext context,
      List<Phase.Call> calls,
      List<DataType> inputTypes,
      String accumulators,
      IntFunction<ExprCode> column) {
    this.context = context;
    this.calls = calls;
    this.inputTypes = inputTypes;
    this.accumulators = accumulators;
    this.column = column;
  }

  /** Generates an adder for rows of these types, which end with the last call's arguments. */
  public static RowAdder.Generated forRows(List<Phase.Call> calls, List<DataType> inputTypes) {
    CodegenContext context = new CodegenContext();
    String accumulators = context.addReferenceObj("accumulators", "", Accumulators.class.getName());
    String batch = context.addMutableState("InternalRow[]", "batch", name -> "", true, true);
    IntFunction<ExprCode> column =
        ordinal -> {
          DataType type = inputTypes.get(ordinal);
          ExprCode value = Code.fresh(context, type);
          return Code.of(
              value,
              "boolean %1$s = %2$s[row].isNullAt(%3$d);\n%4$s %5$s = %1$s ? %6$s : %7$s;"
                  .formatted(
                      value.isNull(),
                      batch,
                      ordinal,
                      CodeGenerator.javaType(type),
                      value.value(),
                      CodeGenerator.defaultValue(type, true),
                      CodeGenerator.getValue(batch + "[row]", type, Integer.toString(ordinal))));
        };
    String loops = new AddLoops(context, calls, inputTypes, accumulators, column).define();
    String code =
        """
        public Object generate(Object[] references) {
          return new Adder(references);
        }

        final class Adder implements %s {
          private Object[] references;
          %s

          Adder(Object[] references) {
            this.references = references;
            %s
          }

          public void addAll(InternalRow[] input, int[] groups, int rows) {
            %s = input;
            %s
          }

          %s
        }
        """
            .formatted(
                RowAdder.class.getName(),
                context.declareMutableStates(),
                context.initMutableStates(),
                batch,
                loops,
                context.declareAddedFunctions());
    return new RowAdder.Generated(
        new CodeAndComment(code, Scala.map(Map.of())), list(context.references()));
  }

  /**
   * Returns the statements that run the loops over the variables {@code groups} and {@code rows}.
   */
  String define() {
    return IntStream.range(0, calls.size())
        .mapToObj(index -> define(index) + "(groups, rows);\n")
        .collect(joining());
  }

  private String define(int index) {
    Phase.Call call = calls.get(index);
    int end = index + 1 < calls.size() ? calls.get(index + 1).firstOrdinal() : inputTypes.size();
    List<ExprCode> inputs = IntStream.range(call.firstOrdinal(), end).mapToObj(column).toList();
    int filters = call.firstArgument() - call.firstOrdinal();
    String counts =
        filters == 0
            ? "true"
            : "!%s && %s".formatted(inputs.get(0).isNull(), inputs.get(0).value());
    String state =
        Code.field(context, StateRow.class, "%s.state(%d)".formatted(accumulators, index));
    String add =
        new AddCode(
                context,
                state,
                "%s.accumulator(%d)".formatted(accumulators, index),
                inputs.subList(filters, inputs.size()),
                inputTypes.subList(call.firstArgument(), end))
            .generate(call);
    String name = context.freshName("addAll");

    String declarations =
        inputs.stream().map(input -> input.code().toString()).collect(joining("\n"));
    return context.addNewFunction(
        name,
        """
        private void %s(int[] groups, int rows) {
          boolean used = false;
          for (int row = 0; row < rows; row++) {
            %s
            if (%s) {
              used = true;
              %s.moveTo(groups[row]);
              %s
            }
          }
          if (used) %s.use(%d);
        }
        """
            .formatted(name, declarations, counts, state, add, accumulators, index),
        false);
  }
}

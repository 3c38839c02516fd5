package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.aggregate.GroupKeys;
import dev.weir.engine.runtime.aggregate.LongKeys;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.RowKeys;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Generates the code that gathers input rows into a batch, and the method that adds a batch to the
 * table: it looks all the keys up, and then runs one tight loop per aggregate.
 */
final class BatchCode {
  private final CodegenContext context;
  private final Phase phase;
  private final List<DataType> inputTypes;
  private final String table;
  private final String count;
  private final String addBatch;

  /** The arrays that hold one input column of the batch. */
  private record Column(DataType type, String values, String nulls) {}

  private final Map<Integer, Column> columns = new TreeMap<>();

  BatchCode(CodegenContext context, Phase phase, List<DataType> inputTypes, String table) {
    this.context = context;
    this.phase = phase;
    this.inputTypes = inputTypes;
    this.table = table;
    this.count = context.addMutableState("int", "batchRows", name -> "", true, true);
    for (int ordinal = phase.keyTypes().size(); ordinal < inputTypes.size(); ordinal++) {
      DataType type = inputTypes.get(ordinal);
      columns.put(
          ordinal,
          new Column(
              type,
              array(CodeGenerator.isPrimitiveType(type) ? CodeGenerator.javaType(type) : "Object"),
              array("boolean")));
    }
    this.addBatch = defineAddBatch();
  }

  private String array(String element) {
    return Code.field(
        context, element + "[]", "new %s[%d]".formatted(element, GroupKeys.BATCH_ROWS));
  }

  /**
   * Returns a condition that adds the rows gathered so far, and holds if the table is then full.
   */
  String addBatch() {
    return addBatch + "()";
  }

  /** Returns the statements that gather one row, and run {@code whenFull} if the table fills up. */
  String gather(List<ExprCode> input, String whenFull) {
    String place = context.freshName("place");
    StringBuilder code = new StringBuilder("int %s = %s++;\n".formatted(place, count));
    code.append(stageKey(place, input));
    columns.forEach((ordinal, column) -> {
      ExprCode value = input.get(ordinal);
      // The scan reuses the memory that a value points to.
      String kept =
          CodeGenerator.isPrimitiveType(column.type)
              ? value.value().toString()
              : "InternalRow.copyValue(%s)".formatted(Code.boxed(value, column.type));
      code.append(
          "%s[%s] = %s;\n%s[%2$s] = %s;\n"
              .formatted(column.values, place, kept, column.nulls, value.isNull()));
    });
    return code
        + "if (%s == %d && %s) {\n%s\n}\n"
            .formatted(place, GroupKeys.BATCH_ROWS - 1, addBatch(), whenFull);
  }

  private String stageKey(String place, List<ExprCode> input) {
    if (phase.keyTypes().isEmpty()) {
      return "";
    }
    if (LongKeys.canHold(phase.keyTypes())) {
      return "%s.stage(%s, %s, (long) %s);\n"
          .formatted(
              Code.field(context, LongKeys.class, table + ".keys()"),
              place,
              input.get(0).isNull(),
              input.get(0).value());
    }
    context.currentVars_$eq(seq(input));
    ExprCode key =
        GenerateUnsafeProjection.createCode(
            context, seq(Rows.references(phase.keyTypes(), 0)), false);
    String keys = Code.field(context, RowKeys.class, table + ".keys()");
    String asRow = "%s\n%s.stageKey(%s, %s);\n".formatted(key.code(), keys, place, key.value());
    return phase.keyTypes().equals(List.of(DataTypes.StringType))
        ? "if (%s) {\n%s} else {\n%s.stageText(%s, %s);\n}\n"
            .formatted(input.get(0).isNull(), asRow, keys, place, input.get(0).value())
        : asRow;
  }

  private String defineAddBatch() {
    String calls =
        new AddLoops(
                context,
                phase.calls(),
                inputTypes,
                table + ".accumulators()",
                ordinal -> read(requireNonNull(columns.get(ordinal))))
            .define();
    String name = context.freshName("addBatch");

    return context.addNewFunction(
        name,
        """
        private boolean %1$s() {
          int rows = %2$s;
          %2$s = 0;
          int[] groups = %3$s.lookUp(rows);
          %4$s
          return %3$s.isFullAfter(rows);
        }
        """
            .formatted(name, count, table, calls),
        false);
  }

  private ExprCode read(Column column) {
    ExprCode value = Code.fresh(context, column.type);
    String type = CodeGenerator.javaType(column.type);
    return Code.of(
        value,
        "boolean %s = %s[row];\n%s %s = (%3$s) %s[row];"
            .formatted(value.isNull(), column.nulls, type, value.value(), column.values));
  }
}

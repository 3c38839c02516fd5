package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.types.Atom;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The rows of a {@code UserDefinedAggregateFunction}, which behave as {@link LiveRow} does. */
public final class RowMethods {
  private static final Map<String, Atom> GETTERS =
      Map.of(
          "getBoolean",
          Atom.BOOLEAN,
          "getByte",
          Atom.BYTE,
          "getShort",
          Atom.SHORT,
          "getInt",
          Atom.INT,
          "getLong",
          Atom.LONG,
          "getFloat",
          Atom.FLOAT,
          "getDouble",
          Atom.DOUBLE);

  private RowMethods() {}

  /** Returns a row of nulls. Its cells are named by their index. */
  public static Instance newRow(Route route, StructType schema) {
    Instance row = new Instance(schema);
    IntStream.range(0, schema.length()).forEach(cell -> route.write(row, cell, Null.VALUE));
    return row;
  }

  static @Nullable Value run(KnownCall call) {
    Route route = call.route();
    Instance row = (Instance) call.argument(0);
    Atom wanted = GETTERS.get(call.name());
    if (wanted != null) {
      Value value = route.read(row, cell(call));
      route.throwsIf(
          value.test(one -> !(one instanceof Value.Boxed boxed && boxed.atom() == wanted)));
      return Value.of(value.present().term());
    }
    return switch (call.name()) {
      case "length", "size" -> Value.of(Term.constant(row.length()));
      case "fieldIndex" -> Value.of(Term.constant(cell(call)));
      case "isNullAt" -> Value.of(route.read(row, cell(call)).test(Null.VALUE::equals));
      case "get", "apply", "getAs" -> route.read(row, cell(call));
      case "getString" ->
          row.schema().fields()[cell(call)].dataType().equals(DataTypes.StringType)
              ? route.read(row, cell(call))
              : null;
      case "update" -> update(call, row, cell(call));
      default -> null;
    };
  }

  private static int cell(KnownCall call) {
    StructType schema = ((Instance) call.argument(0)).schema();
    Term given = call.term(1);
    int cell =
        given.isConstant() && given.is(DataTypes.StringType)
            ? List.of(schema.fieldNames()).lastIndexOf(String.valueOf(given.detail()))
            : ObjectInstructions.constant(given, "it picks a column that is computed");
    if (cell < 0 || cell >= schema.length()) {
      throw new Refusal("it names a column that its row lacks");
    }
    return cell;
  }

  private static Value update(KnownCall call, Instance row, int cell) {
    if (call.argument(2).equals(Null.VALUE)) {
      return call.route().write(row, cell, Null.VALUE);
    }
    DataType type = row.schema().fields()[cell].dataType();
    Term value = Conversions.toSql(call.route(), call.argument(2), type);
    return call.route()
        .write(row, cell, new Value.Boxed(Conversions.atomOf(type), Arithmetic.widened(value)));
  }
}

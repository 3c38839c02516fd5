package dev.weir.engine.catalyst.calls;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.time.ZoneNames;
import dev.weir.engine.runtime.builtins.SqlFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.DistributedSequenceID;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.StringReplace;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.Uuid;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;

/** The built-in functions, and their hidden arguments, that Spark's own expressions compute. */
public final class SparkCalls {
  private SparkCalls() {}

  /** Spark seeds it, so that a task that runs again gives the same ids. */
  public static Call.Resolved uuid(Call call) {
    return ShownAs.of(
        call, new StringReplace(new Uuid(), Expressions.literal("-"), Expressions.literal("")));
  }

  /** Casts the elements of an array, or else the values of a map. */
  public static FunctionDefinition converting(boolean takesMap, DataType items) {
    return call -> {
      DataType given =
          call.arguments().size() == 1 ? call.argumentTypes().get(0) : DataTypes.BinaryType;
      if (!(given instanceof NullType
          || (takesMap ? given instanceof MapType : given instanceof ArrayType))) {
        throw call.misfit(List.of(takesMap ? "(map)" : "(array)"), call.arguments().size() == 1);
      }
      DataType keys = given instanceof MapType map ? map.keyType() : DataTypes.StringType;
      return ShownAs.of(
          call,
          Expressions.cast(
              call.arguments().get(0),
              takesMap ? DataTypes.createMapType(keys, items) : DataTypes.createArrayType(items)));
    };
  }

  /** Returns a function that is also given what its session knows, as a last argument. */
  public static FunctionDefinition given(
      SqlFunction.Context context, String form, FunctionDefinition function) {
    return call -> {
      if (call.arguments().size() != form.split(",", -1).length) {
        throw call.misfit(List.of(form), false);
      }
      List<Expression> arguments = new ArrayList<>(call.arguments());
      arguments.add(
          context == SqlFunction.Context.NOW
              ? new UnixMillis(new CurrentTimestamp())
              : Expressions.literal(ZoneNames.of(SQLConf.get())));
      return ShownAs.of(call, function.resolve(new Call(call.function(), arguments)).expression);
    };
  }

  /** Returns a setting of the session whose query is being resolved. */
  public static Optional<String> setting(String name) {
    return Optional.of(SQLConf.get().getConfString(name, "")).filter(value -> !value.isEmpty());
  }

  /** Numbers a table's rows in their order, from 0, without bringing them together. */
  public static Column rowIndex() {
    return ExpressionUtils.column(new DistributedSequenceID());
  }
}

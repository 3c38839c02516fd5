package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.list;

import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.types.DataType;

/**
 * A function that every session starts with.
 *
 * @param call how it is called, such as {@code vec_norm(v, p)}
 * @param isOwn which calls are its own; the others reach Spark's function of the same name
 */
public record BuiltIn(
    String call, String gives, FunctionDefinition definition, Predicate<List<DataType>> isOwn) {
  public BuiltIn(String call, String gives, FunctionDefinition definition) {
    this(call, gives, definition, arguments -> true);
  }

  public BuiltIn onlyFor(Predicate<List<DataType>> arguments) {
    return new BuiltIn(call, gives, definition, arguments);
  }

  public String name() {
    return call.substring(0, call.indexOf('('));
  }

  public void addTo(FunctionRegistry registry) {
    String name = name();
    var sparks = registry.lookupFunctionBuilder(new FunctionIdentifier(name));
    registry.registerFunction(
        new FunctionIdentifier(name),
        new ExpressionInfo(
            BuiltIn.class.getName(), null, name, call + " - " + gives, "", "", "", "", "", "", ""),
        arguments -> {
          Call call = new Call(name, list(arguments));
          return isOwn.test(call.argumentTypes())
              ? definition.resolve(call).expression
              : sparks.get().apply(arguments);
        });
  }
}

package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.list;

import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;

/**
 * A function that every session starts with.
 *
 * @param call how it is called, such as {@code vec_norm(v, p)}
 */
public record BuiltIn(String call, String gives, FunctionDefinition definition) {
  public String name() {
    return call.substring(0, call.indexOf('('));
  }

  void addTo(FunctionRegistry registry) {
    String name = name();
    registry.registerFunction(
        new FunctionIdentifier(name),
        new ExpressionInfo(
            BuiltIn.class.getName(), null, name, call + " - " + gives, "", "", "", "", "", "", ""),
        arguments -> definition.resolve(new Call(name, list(arguments))).expression);
  }
}

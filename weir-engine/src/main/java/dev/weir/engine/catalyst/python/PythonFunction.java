package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.time.ZoneNames;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.python.BatchWriter;
import dev.weir.engine.runtime.python.BoundPython;
import dev.weir.engine.runtime.python.PythonAggregation;
import dev.weir.engine.runtime.python.PythonException;
import dev.weir.engine.runtime.python.Workers;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/** A registered Python function or model, which becomes an expression at each of its calls. */
public record PythonFunction(UserCode code, Broadcast<Workers> workers, DataType resultType) {
  public Call.Resolved scalar(Call call) {
    return call.to(new PythonCall(bind(call), seq(call.arguments())));
  }

  public Call.Resolved aggregate(Call call, boolean merges) {
    return call.toAggregate(new PythonAggregation(bind(call), merges));
  }

  /** The model's worker checks the arguments, since it alone knows what the model takes. */
  public Call.Resolved model(Call call) {
    List<String> names =
        call.arguments().stream()
            .map(argument -> argument instanceof NamedExpression column ? column.name() : "")
            .toList();
    try {
      bind(call).check(names);
    } catch (PythonException misfit) {
      throw call.refuse(
          "function '%s' cannot be called so: %s".formatted(code.function(), misfit.getMessage()));
    }
    return scalar(call);
  }

  /** Comes first, since an argument with a name has no type yet. */
  public void refuseNamedArguments(Call call) {
    if (call.arguments().stream().anyMatch(NamedArgumentExpression.class::isInstance)) {
      throw call.refuse("function '%s' takes its arguments by position".formatted(code.function()));
    }
  }

  private BoundPython bind(Call call) {
    refuseNamedArguments(call);
    for (DataType type : call.argumentTypes()) {
      if (!BatchWriter.carries(type)) {
        throw call.refuse(
            "function '%s' is in Python, which cannot be given %s; cast it to another type"
                .formatted(code.function(), type.catalogString()));
      }
    }
    return new BoundPython(
        code,
        workers,
        Rows.structOf(call.argumentTypes()).asNullable(),
        resultType.asNullable(),
        ZoneNames.of(SQLConf.get()));
  }
}

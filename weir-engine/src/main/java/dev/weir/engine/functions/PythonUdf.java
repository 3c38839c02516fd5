package dev.weir.engine.functions;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.python.PythonFunction;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.python.PythonLaunch;
import dev.weir.engine.runtime.types.Declared;
import dev.weir.engine.runtime.types.Untyped;
import dev.weir.engine.runtime.types.ValueType;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;

/** Reads Python source into the definition of a scalar function or an aggregate. */
final class PythonUdf implements FunctionDefinition {
  /** The cast is empty where an argument is taken as it comes. */
  private record Parameter(String name, Optional<DataType> cast) {
    ValueType type() {
      return cast.<ValueType>map(type -> new Declared(Untyped.ANY, type)).orElse(Untyped.ANY);
    }

    @Override
    public String toString() {
      return name + cast.map(type -> " " + type.simpleString()).orElse("");
    }
  }

  private final PythonFunction function;
  private final FunctionKind kind;
  private final JsonNode description;
  private final List<Parameter> parameters = new ArrayList<>();

  private PythonUdf(PythonLaunch.Started started, FunctionKind kind, Position place) {
    this.function = started.function();
    this.kind = kind;
    this.description = started.description();
    for (JsonNode parameter : description.path("parameters")) {
      parameters.add(
          new Parameter(
              parameter.path("name").asText(),
              Optional.of(parameter.path("cast"))
                  .filter(JsonNode::isTextual)
                  .map(type -> PythonLaunch.typeIn(type, place))));
    }
  }

  static void install(
      Workspace workspace, Rendered name, Rendered source, Options options, Wanted wanted) {
    FunctionKind kind = wanted.kind().orElse(FunctionKind.UDF);
    if (kind != FunctionKind.UDF && kind != FunctionKind.UDAF) {
      throw new DefinitionException(
          kind.description() + " is not supported in Python; return a list, and explode that");
    }
    PythonLaunch launch =
        new PythonLaunch(
            workspace,
            options,
            kind == FunctionKind.UDF ? "scalar" : "aggregate",
            Optional.of(source));
    wanted.className().ifPresent(given -> launch.set("className", given));
    wanted.methodName().ifPresent(given -> launch.set("methodName", given));
    PythonLaunch.Started started =
        launch.start(
            name,
            "function '%s' cannot be registered".formatted(name),
            wanted.resultType(),
            new byte[0]);
    workspace.install(name.text(), new PythonUdf(started, kind, name.position()));
  }

  @Override
  public Call.Resolved resolve(Call call) {
    function.refuseNamedArguments(call);
    int count = call.argumentTypes().size();
    boolean countFits =
        count >= description.path("required").asInt()
            && (count <= parameters.size() || description.path("repeats").asBoolean());
    Optional<Call> fitted =
        countFits
            ? call.fit(
                IntStream.range(0, count)
                    .mapToObj(
                        index -> parameters.get(Math.min(index, parameters.size() - 1)).type())
                    .toList())
            : Optional.empty();
    if (fitted.isEmpty()) {
      String form = parameters.stream().map(Parameter::toString).collect(joining(", ", "(", ")"));
      throw call.misfit(List.of(form), countFits);
    }
    return kind == FunctionKind.UDF
        ? function.scalar(fitted.get())
        : function.aggregate(fitted.get(), description.path("merges").asBoolean());
  }
}

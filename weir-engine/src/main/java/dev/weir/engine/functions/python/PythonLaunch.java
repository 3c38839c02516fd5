package dev.weir.engine.functions.python;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engine.catalyst.python.PythonFunction;
import dev.weir.engine.core.Durations;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.python.BatchWriter;
import dev.weir.engine.runtime.python.Message;
import dev.weir.engine.runtime.python.Program;
import dev.weir.engine.runtime.python.PythonException;
import dev.weir.engine.runtime.python.Workers;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.DataType;

/** Starts Python for one statement, as its options and the session's settings ask. */
public final class PythonLaunch {
  public static final Option<Rendered> INTERPRETER =
      Option.text("pythonExec", "The Python interpreter; python3 by default.");
  public static final Option<Duration> TIMEOUT =
      Durations.option(
          "timeout",
          "How long Python may take: over one batch of rows, 5 minutes by default; to train, a day.");

  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(5);

  private final Workspace workspace;
  private final Options options;
  private final Optional<Rendered> source;
  private final Map<String, Object> setup = new HashMap<>();

  /** The kind names the module of weir_worker that runs it. */
  public PythonLaunch(
      Workspace workspace, Options options, String kind, Optional<Rendered> source) {
    this.workspace = workspace;
    this.options = options;
    this.source = source;
    setup.put("kind", kind);
    source.ifPresent(code -> {
      setup.put("source", code.text());
      setup.put("script", UUID.randomUUID().toString());
      setup.put("lines", linesOf(code));
    });
  }

  /** Returns where each line of the source stands in the script, for tracebacks. */
  private static List<String> linesOf(Rendered code) {
    return IntStream.rangeClosed(1, StringUtils.countMatches(code.text(), '\n') + 1)
        .mapToObj(code::positionOfLine)
        .map(place -> "%s, line %d".formatted(place.source().name(), place.line()))
        .toList();
  }

  public void set(String name, Object value) {
    setup.put(name, value);
  }

  public Program program(Duration usualTimeout, byte[] payload) {
    String interpreter =
        options
            .find(INTERPRETER)
            .map(Rendered::text)
            .orElseGet(() -> workspace.spark().conf().get(INTERPRETER.name(), "python3"));
    return new Program(
        interpreter,
        options.find(TIMEOUT).orElse(usualTimeout),
        Message.of(setup).carrying(payload));
  }

  /** A function whose first worker is running, with what that says of it. */
  public record Started(PythonFunction function, JsonNode description) {}

  /**
   * Starts a function's first worker. All its workers end with the session, at the latest.
   *
   * @param refusal how a message begins if this fails
   */
  public Started start(
      Rendered name, String refusal, Optional<DataType> declaredResult, byte[] payload) {
    Workers workers = new Workers(program(USUAL_TIMEOUT, payload));
    Broadcast<Workers> shared =
        JavaSparkContext.fromSparkContext(workspace.spark().sparkContext()).broadcast(workers);

    try {
      JsonNode description = workers.describe();
      DataType result = declaredResult.orElseGet(() -> resultIn(description, name, refusal));
      if (!BatchWriter.carries(result)) {
        throw new ScriptException(
            name.position(),
            "%s: Python cannot give %s".formatted(refusal, result.catalogString()));
      }
      UserCode code = new UserCode(name.text(), "python-" + shared.id(), Map.of());
      source.ifPresent(text -> workspace.rememberSource(code, text));
      // The optimizer would call it on a small table itself, a row at a time.
      workspace.sql().functions().callOnlyInTasks();
      workspace.closeLater(workers::dismissAll);
      return new Started(new PythonFunction(code, shared, result), description);
    } catch (RuntimeException failure) {
      workers.dismissAll();
      throw failure instanceof PythonException python
          ? explain(python, refusal, name.position())
          : failure;
    }
  }

  private static DataType resultIn(JsonNode description, Rendered name, String refusal) {
    if (!description.hasNonNull("result")) {
      throw new ScriptException(
          name.position(),
          refusal + ": the type of its result is not known",
          "give it a type hint, such as -> float or -> list[str], or the option dataType");
    }
    return typeIn(description.get("result"), name.position());
  }

  /** Reads a type that the code declares. */
  public static DataType typeIn(JsonNode declared, Position place) {
    return Schemas.typeOption("dataType", "")
        .parser()
        .apply(new Rendered.Builder(place).computed(declared.asText(), place).build());
  }

  /** Places a failure at its line in the source, if it has one. */
  public ScriptException explain(PythonException failure, String lead, Position otherwise) {
    Diagnostic mistake =
        new Diagnostic(
            source
                .filter(code -> failure.line() > 0)
                .map(code -> code.positionOfLine(failure.line()))
                .orElse(otherwise),
            lead + ": " + failure.getMessage(),
            failure.notes());
    return new ScriptException(mistake);
  }
}

package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.engine.access.Authorizer;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.results.JsonLinesPrinter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one Spark of the test JVM. */
public final class TestEngine {
  public static final Engine SHARED = start();

  private TestEngine() {}

  private static Engine start() {
    System.setProperty("weir.cache", "target/test-cache");
    // Generated code that does not compile must fail a test, not fall back to the slow path.
    Map<String, String> settings =
        Map.of(
            "spark.sql.codegen.fallback", "false", "spark.sql.codegen.factoryMode", "CODEGEN_ONLY");
    try {
      return new Engine(new Engine.Config("local[2]", settings, List.of(), Authorizer.ALLOW_ALL));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static Session session(Path home) {
    return SHARED.openSession("ann", Optional.of(home.toString()));
  }

  /** Runs a script, and returns its result as lines of JSON. */
  public static List<String> rows(Session session, String script) {
    return rows(session, Request.of("test", script));
  }

  public static List<String> rows(Session session, Request request) {
    StringWriter out = new StringWriter();
    session.run(request, new JsonLinesPrinter(out));
    return out.toString().lines().toList();
  }

  /** Runs a script that must fail, and returns what the user would read. */
  public static String error(Session session, String script) {
    ScriptException failure =
        catchThrowableOfType(ScriptException.class, () -> rows(session, script));
    assertThat(failure).as("the script should fail").isNotNull();
    return new DiagnosticPrinter(SHARED.secrets()).format(failure.diagnostics());
  }
}

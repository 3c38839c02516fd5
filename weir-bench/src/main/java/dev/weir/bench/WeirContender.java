package dev.weir.bench;

import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.lang.results.CsvPrinter;
import java.io.Closeable;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Optional;

/**
 * Weir with its defaults. Every timed run is a whole script: parsed, checked, planned and printed.
 */
public final class WeirContender implements Closeable {
  private final Engine engine;
  private final Session session;

  public WeirContender() throws IOException {
    engine = new Engine(Engine.Config.local());
    session = engine.openSession("bench", Optional.empty());
  }

  public static void main(String[] arguments) throws Exception {
    try (WeirContender weir = new WeirContender()) {
      Readings.tables()
          .forEach((name, folder) ->
              weir.run("load parquet.`%s` as %s; select 1;".formatted(folder, name)));
      for (Workload workload : Workload.matching(arguments[0])) {
        if (workload.functions().isEmpty()) {
          Timing.measure(workload.name(), () -> weir.answer(workload.withFunction()));
        }
        for (UserFunction function : workload.functions()) {
          weir.run(function.registration());
          Timing.measure(workload.name(), () -> weir.answer(workload.withFunction()));
        }
      }
    }
  }

  public Session session() {
    return session;
  }

  public double answer(String query) {
    return Double.parseDouble(run(query).lines().toList().getLast());
  }

  public String run(String script) {
    StringWriter out = new StringWriter();
    session.run(Request.of("benchmark", script), new CsvPrinter(out));
    return out.toString();
  }

  @Override
  public void close() throws IOException {
    try (engine) {
      session.close();
    }
  }
}

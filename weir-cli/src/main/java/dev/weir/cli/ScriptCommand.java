package dev.weir.cli;

import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.template.Mentions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code check} share: one script in one session. */
abstract class ScriptCommand extends EngineCommand {
  @Parameters(paramLabel = "FILE", description = "The script.")
  private Path file = Path.of("");

  ScriptCommand(Terminal terminal) {
    super(terminal);
  }

  abstract void perform(Session session, Request request);

  Progress progress() {
    return Progress.SILENT;
  }

  int succeeded() {
    return CommandLine.ExitCode.OK;
  }

  /** Shows a failure, and returns the exit status. */
  int failed(RuntimeException failure, Secrets secrets) {
    terminal.printError(describe(failure, secrets));
    return Main.SCRIPT_FAILED;
  }

  @Override
  public final Integer call() throws IOException {
    Request request = request(file, progress());
    noteMisspeltVariables(request);
    return carryOut(request);
  }

  /** Returns the exit status. */
  int carryOut(Request request) throws IOException {
    try (Engine engine = startEngine();
        Session session = openSession(engine)) {
      try {
        perform(session, request);
        return succeeded();
      } catch (RuntimeException failure) {
        return failed(failure, engine.secrets());
      }
    }
  }

  /** A misspelt name would leave the script running on its default. */
  private void noteMisspeltVariables(Request request) {
    String script = request.source().content();
    if (script.contains("include")) {
      return; // What it includes may use any name.
    }
    Set<String> used = Mentions.in(script);
    for (String name : request.variables().keySet()) {
      String suggestion = script.contains(name) ? "" : Suggestions.didYouMean(name, used);
      if (!suggestion.isEmpty()) {
        terminal
            .err()
            .println("note: the script never uses the variable '" + name + "'" + suggestion);
      }
    }
  }
}

package dev.weir.cli;

import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.results.TablePrinter;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

/** {@code weir shell}. */
@CommandLine.Command(
    name = "shell",
    description = "Runs statements as they are typed, in one session.",
    sortOptions = false)
final class ShellCommand extends EngineCommand {
  @CommandLine.Mixin private SparkOptions spark = new SparkOptions();

  ShellCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Engine.Config engineConfig() {
    return spark.engineConfig(settings);
  }

  @Override
  public Integer call() throws IOException {
    try (Engine engine = startEngine();
        Session session = openSession(engine);
        Prompt prompt = new Prompt(session, engine.secrets())) {
      session.keepVariables();
      boolean failedAny = false;
      int count = 0;
      for (Optional<String> input = prompt.next(); input.isPresent(); input = prompt.next()) {
        Source source = new Source("input " + ++count, input.get());
        failedAny |= !run(session, source, count == 1, prompt, engine.secrets());
      }
      return failedAny && !prompt.isInteractive() ? Main.SCRIPT_FAILED : CommandLine.ExitCode.OK;
    }
  }

  private boolean run(
      Session session, Source source, boolean isFirst, Prompt prompt, Secrets secrets) {
    Foreground foreground = new Foreground(terminal);
    Request whole = request(source, foreground);
    // A later input must not undo a "set" of a variable that --set gave.
    Request request = isFirst ? whole : new Request(source, Map.of(), whole.clock(), foreground);
    prompt.onInterrupt(foreground::interrupt);
    try {
      session.run(request, new TablePrinter(terminal.out()));
      foreground.awaitResult();
      session.failIfStreamFailed();
      return true;
    } catch (RuntimeException failure) {
      terminal.err().print(describe(failure, secrets));
      terminal.err().flush();
      return false;
    }
  }
}

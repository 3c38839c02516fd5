package dev.weir.cli;

import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.results.TablePrinter;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import picocli.CommandLine;

/** {@code weir shell}. */
@CommandLine.Command(
    name = "shell",
    description = "Runs statements as they are typed, in one session.",
    sortOptions = false)
final class ShellCommand extends EngineCommand {
  /** Runs one input, and returns its error as it is to be printed. */
  private interface Runner {
    Optional<String> run(Request request, Foreground foreground);
  }

  @CommandLine.Mixin private ServerOption server = new ServerOption();

  ShellCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    Optional<URI> url = server.url();
    if (url.isPresent()) {
      return onServer(clientOf(url.get(), Map.of("conversation", UUID.randomUUID().toString())));
    }
    try (Engine engine = startEngine();
        Session session = openSession(engine).conversation();
        Prompt prompt = new Prompt(session::complete, engine.secrets())) {
      return converse(prompt, (request, foreground) -> runHere(session, request, foreground));
    }
  }

  private int onServer(ServerClient client) throws IOException {
    try (Prompt prompt = new Prompt(client::complete, new Secrets())) {
      return converse(
          prompt,
          (request, foreground) ->
              client.run(
                  parametersOf(request),
                  new TablePrinter(terminal.out()),
                  foreground,
                  job -> foreground.cancelledBy(() -> client.kill(job))));
    }
  }

  private int converse(Prompt prompt, Runner runner) {
    boolean failedAny = false;
    int count = 0;
    for (Optional<String> input = prompt.next(); input.isPresent(); input = prompt.next()) {
      Source source = new Source("input " + ++count, input.get());
      Foreground foreground = new Foreground(terminal);
      Request whole = request(source, foreground);
      prompt.onInterrupt(foreground::interrupt);
      // A later input must not undo a "set" of a variable that --set gave.
      Optional<String> error =
          runner.run(
              count == 1 ? whole : new Request(source, Map.of(), whole.clock(), foreground),
              foreground);
      error.ifPresent(terminal::printError);
      failedAny |= error.isPresent();
    }
    return failedAny && !prompt.isInteractive() ? Main.SCRIPT_FAILED : CommandLine.ExitCode.OK;
  }

  private Optional<String> runHere(Session session, Request request, Foreground foreground) {
    try {
      session.run(request, new TablePrinter(terminal.out()));
      foreground.awaitResult();
      session.failIfStreamFailed();
      return Optional.empty();
    } catch (RuntimeException failure) {
      return Optional.of(describe(failure, session.secrets()));
    }
  }
}

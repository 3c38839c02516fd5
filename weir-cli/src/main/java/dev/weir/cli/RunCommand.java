package dev.weir.cli;

import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.StreamStoppedException;
import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.results.CsvPrinter;
import dev.weir.lang.results.JsonLinesPrinter;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.results.TablePrinter;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code weir run}. */
@CommandLine.Command(
    name = "run",
    description = "Runs a script and prints the result of its last statement.",
    sortOptions = false)
final class RunCommand extends ScriptCommand {
  private enum Format {
    TABLE,
    JSONL,
    CSV;

    /** This is what the shell completes. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--format",
      paramLabel = "table|jsonl|csv",
      description = "How to print the result; table by default.")
  private Format format = Format.TABLE;

  @CommandLine.Mixin private ServerOption server = new ServerOption();

  @Option(
      names = "--dry-run",
      description = "Compiles the functions and resolves the queries, and writes nothing.")
  private boolean dryRun;

  @Option(names = "--timing", description = "Reports each statement's time on standard error.")
  private boolean timing;

  private final List<RunningStream> started = new CopyOnWriteArrayList<>();
  private final Interruption interruption;
  private volatile String activity = "";

  RunCommand(Terminal terminal) {
    super(terminal);
    this.interruption = new Interruption(terminal, this::running);
  }

  private List<RunningStream> running() {
    return started.stream().filter(RunningStream::isRunning).toList();
  }

  @Override
  Progress progress() {
    return new Progress() {
      @Override
      public void statementEnded(int line, Duration took) {
        if (timing) {
          terminal.err().println("timing: line " + line + ": " + took.toMillis() + " ms");
        }
      }

      @Override
      public void notice(int line, String message) {
        terminal.err().println("note: line " + line + ": " + message);
      }

      @Override
      public void working(String now) {
        activity = now;
      }

      @Override
      public void streamStarted(RunningStream stream) {
        started.add(stream);
      }
    };
  }

  private ResultSink printer() {
    return switch (format) {
      case TABLE -> new TablePrinter(terminal.out());
      case JSONL -> new JsonLinesPrinter(terminal.out());
      case CSV -> new CsvPrinter(terminal.out());
    };
  }

  @Override
  int carryOut(Request request) throws IOException {
    Optional<URI> url = server.url();
    if (url.isEmpty()) {
      return super.carryOut(request);
    }
    Optional<String> error =
        clientOf(url.get(), Map.of("mode", dryRun ? "dryRun" : "run"))
            .run(parametersOf(request), printer(), request.progress(), job -> {});
    error.ifPresent(terminal::printError);
    return error.isPresent() ? Main.SCRIPT_FAILED : CommandLine.ExitCode.OK;
  }

  @Override
  void perform(Session session, Request request) {
    if (dryRun) {
      session.dryRun(request);
      return;
    }
    interruption.listen();
    Optional<StatusDisplay> display =
        terminal.liveLine().map(line -> new StatusDisplay(line, () -> activity, this::running));
    try {
      session.run(request, printer());
      session.awaitStreams();
    } finally {
      display.ifPresent(StatusDisplay::close);
    }
  }

  @Override
  int succeeded() {
    return interruption.status();
  }

  @Override
  int failed(RuntimeException failure, Secrets secrets) {
    boolean askedFor =
        interruption.status() != 0
            && ExceptionUtils.indexOfType(failure, StreamStoppedException.class) >= 0;
    return askedFor ? interruption.status() : super.failed(failure, secrets);
  }
}

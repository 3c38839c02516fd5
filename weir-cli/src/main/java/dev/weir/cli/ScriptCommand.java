package dev.weir.cli;

import static java.util.stream.Collectors.toSet;

import dev.weir.engine.Engine;
import dev.weir.engine.EngineException;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * What {@code run} and {@code check} share: a script, its variables, and the way failures are
 * shown.
 */
abstract class ScriptCommand implements Callable<Integer> {
  private static final long LARGEST_SCRIPT_BYTES = 256 << 20;

  private static final Pattern REFERENCE = Pattern.compile("\\$!?\\{?(\\w+)");

  final Terminal terminal;

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandLine.Model.CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "The script.")
  private Path file = Path.of("");

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Defines a variable before the first statement.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "Sets a Spark or Weir setting.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "Puts every path of the script under this folder.")
  private Optional<String> home = Optional.empty();

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The script's owner; anonymous by default.")
  private String user = "anonymous";

  @Option(
      names = "--now",
      paramLabel = "TIME",
      description = "Runs as if it were this date, or date and time.")
  private Optional<String> now = Optional.empty();

  @Option(names = "--verbose", description = "Shows Spark's log and stack traces.")
  private boolean verbose;

  ScriptCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  abstract Engine.Config engineConfig();

  abstract void perform(Session session, Request request);

  Progress progress() {
    return Progress.SILENT;
  }

  int succeeded() {
    return CommandLine.ExitCode.OK;
  }

  /** Shows a failure, and returns the exit status. */
  int failed(RuntimeException failure, Secrets secrets) {
    report(failure, secrets);
    return Main.SCRIPT_FAILED;
  }

  @Override
  public final Integer call() throws IOException {
    Request request = new Request(read(), variables, now.map(this::clock), progress());
    try (Engine engine = new Engine(engineConfig());
        Session session = engine.openSession(user, home)) {
      Logs.send(terminal.err(), engine.secrets(), verbose);
      noteMisspeltVariables(request.source());
      try {
        perform(session, request);
        return succeeded();
      } catch (RuntimeException failure) {
        return failed(failure, engine.secrets());
      }
    }
  }

  /** A misspelt name would leave the script running on its default. */
  private void noteMisspeltVariables(Source script) {
    Set<String> used =
        REFERENCE
            .matcher(script.content())
            .results()
            .map(reference -> reference.group(1))
            .collect(toSet());
    for (String name : variables.keySet()) {
      String suggestion = script.content().contains(name) ? "" : Suggestions.didYouMean(name, used);
      if (!suggestion.isEmpty()) {
        terminal
            .err()
            .println("note: the script never uses the variable '" + name + "'" + suggestion);
      }
    }
  }

  private void report(RuntimeException failure, Secrets secrets) {
    terminal
        .err()
        .print(
            failure instanceof ScriptException script
                ? new DiagnosticPrinter(secrets).format(script.diagnostics())
                : "error: "
                    + secrets.mask(
                        failure instanceof EngineException
                            ? String.valueOf(failure.getMessage())
                            : failure.toString())
                    + "\n");
    if (verbose) {
      terminal.err().print(secrets.mask(ExceptionUtils.getStackTrace(failure)));
    }
    terminal.err().flush();
  }

  private Source read() {
    try {
      if (Files.size(file) > LARGEST_SCRIPT_BYTES) {
        throw wrongUsage(
            "%s is larger than the limit of %d MB for a script"
                .formatted(file, LARGEST_SCRIPT_BYTES >> 20));
      }
      return new Source(file.toString(), Files.readString(file));
    } catch (NoSuchFileException missing) {
      throw wrongUsage("there is no file " + file);
    } catch (CharacterCodingException undecodable) {
      throw wrongUsage(file + " is not UTF-8 text; save the script with that encoding");
    } catch (IOException unreadable) {
      throw wrongUsage("cannot read " + file + ": " + unreadable.getMessage());
    }
  }

  private ScriptClock clock(String time) {
    try {
      return ScriptClock.parse(time);
    } catch (DateTimeException malformed) {
      throw wrongUsage(
          "--now takes a time such as 2025-03-31, 2025-03-31T08:30 or 2025-03-31T08:30:00+08:00, not '"
              + time
              + "'");
    }
  }

  final CommandLine.ParameterException wrongUsage(String message) {
    return new CommandLine.ParameterException(command.commandLine(), message);
  }
}

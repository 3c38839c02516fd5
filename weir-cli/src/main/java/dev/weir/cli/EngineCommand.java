package dev.weir.cli;

import dev.weir.engine.Engine;
import dev.weir.engine.EngineException;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What all commands share: how scripts are read, what they start with, and how failures read. */
abstract class EngineCommand implements Callable<Integer> {
  private static final long LARGEST_SCRIPT_BYTES = 256 << 20;

  final Terminal terminal;

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandLine.Model.CommandSpec command;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Defines a variable before the first statement.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @CommandLine.Mixin private SparkOptions spark = new SparkOptions();

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "Puts every path of the script under this folder.")
  private Optional<String> home = Optional.empty();

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The script's owner; anonymous by default.")
  private Optional<String> user = Optional.empty();

  @Option(
      names = "--now",
      paramLabel = "TIME",
      description = "Runs as if it were this date, or date and time.")
  private Optional<String> now = Optional.empty();

  @Option(names = "--verbose", description = "Shows Spark's log and stack traces.")
  private boolean verbose;

  EngineCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  final Engine startEngine() throws IOException {
    try {
      Engine engine = new Engine(spark.engineConfig());
      Logs.send(terminal.err(), engine.secrets(), verbose);
      return engine;
    } catch (EngineException unusableJar) {
      throw wrongUsage(String.valueOf(unusableJar.getMessage()));
    }
  }

  final Session openSession(Engine engine) {
    return engine.openSession(user.orElse("anonymous"), home);
  }

  final Request request(Path file, Progress progress) {
    return request(read(file), progress);
  }

  final Request request(Source source, Progress progress) {
    return new Request(source, variables, now.map(this::clock), progress);
  }

  /** Returns a client whose calls all have the owner, the home and these parameters. */
  final ServerClient clientOf(URI server, Map<String, String> more) {
    Map<String, String> common = new HashMap<>(more);
    user.ifPresent(owner -> common.put("owner", owner));
    home.ifPresent(folder -> common.put("defaultPathPrefix", folder));
    now.ifPresent(time -> common.put("now", time));
    return new ServerClient(server, common);
  }

  static Map<String, String> parametersOf(Request request) {
    return Map.of(
        "sql",
        request.source().content(),
        "name",
        request.source().name(),
        "variables",
        PlainJson.write(request.variables()));
  }

  final String describe(RuntimeException failure, Secrets secrets) {
    String cause =
        failure instanceof EngineException
            ? String.valueOf(failure.getMessage())
            : failure.toString();
    String message =
        failure instanceof ScriptException script
            ? new DiagnosticPrinter(secrets).format(script.diagnostics())
            : "error: " + secrets.mask(cause) + "\n";
    return verbose ? message + secrets.mask(ExceptionUtils.getStackTrace(failure)) : message;
  }

  private Source read(Path file) {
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

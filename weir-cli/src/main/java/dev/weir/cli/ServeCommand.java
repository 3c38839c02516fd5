package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.Engine;
import dev.weir.engine.EngineException;
import dev.weir.lang.errors.DiagnosticPrinter;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
import dev.weir.server.Server;
import dev.weir.server.config.ConfigException;
import dev.weir.server.config.PrivateFiles;
import dev.weir.server.config.Tokens;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jline.utils.Signals;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code weir serve}. */
@CommandLine.Command(
    name = "serve",
    description = "Serves the HTTP API and the web console to a team.",
    sortOptions = false)
final class ServeCommand implements Callable<Integer> {
  private static final int HIGHEST_PORT = 65_535;

  private final Terminal terminal;

  @Option(names = "--port", paramLabel = "NUMBER", description = "The port; 9003 by default.")
  private int port = 9003;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on; by default only this machine can connect.")
  private String host = "127.0.0.1";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The users, roles, grants and limits.")
  private Optional<Path> config = Optional.empty();

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "The folder for what outlasts a restart; .weir by default.")
  private Path state = Path.of(".weir");

  @CommandLine.Mixin private SparkOptions spark = new SparkOptions();

  @Option(names = "--verbose", description = "Shows Spark's log.")
  private boolean verbose;

  ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > HIGHEST_PORT) {
      terminal.err().println("error: --port takes a number from 0 to " + HIGHEST_PORT);
      return CommandLine.ExitCode.USAGE;
    }
    Secrets secrets = new Secrets();
    Engine.Config engine = spark.engineConfig();
    engine.settings().forEach(secrets::addIfNamedLikeOne);
    Logs.send(terminal.err(), secrets, verbose);
    try {
      serve(engine, secrets);
      return CommandLine.ExitCode.OK;
    } catch (ConfigException | EngineException | IOException | ScriptException failure) {
      terminal.printError(describe(failure, secrets));
      return Main.SCRIPT_FAILED;
    }
  }

  private static String describe(Exception failure, Secrets secrets) {
    if (failure instanceof ScriptException script) {
      return new DiagnosticPrinter(secrets).format(script.diagnostics());
    }
    String cause =
        failure instanceof IOException ? failure.toString() : String.valueOf(failure.getMessage());
    return "error: " + secrets.mask(cause) + "\n";
  }

  private void serve(Engine.Config engine, Secrets secrets)
      throws IOException, InterruptedException {
    Optional<String> given = UserFiles.givenToken();
    String token =
        given.isPresent() ? given.get() : UserFiles.storedToken(port).orElseGet(Tokens::fresh);
    if (given.isEmpty() && port != 0) {
      keep(token, port);
    }
    Server.Options options =
        new Server.Options(
            host,
            port,
            config,
            state,
            token,
            engine,
            secrets,
            warning -> terminal.err().println("warning: " + warning.stripTrailing()));
    try (Server server = new Server(options)) {
      int bound = server.start();
      if (given.isEmpty()) {
        keep(token, bound);
      }
      CountDownLatch asked = new CountDownLatch(1);
      // A shutdown hook would not do, since Spark's own runs beside it.
      for (String signal : List.of("INT", "TERM")) {
        Signals.register(signal, () -> stop(asked));
      }
      String address =
          "http://%s:%d/".formatted(host.contains(":") ? "[" + host + "]" : host, bound);
      terminal.print(
          "Weir is serving " + address + (given.isPresent() ? "" : "#token=" + token) + "\n");
      asked.await();
    }
  }

  private static void keep(String token, int port) throws IOException {
    PrivateFiles.replace(UserFiles.tokenFile(port), (token + "\n").getBytes(UTF_8));
  }

  private void stop(CountDownLatch asked) {
    if (asked.getCount() == 0) {
      terminal.silence();
      System.exit(Main.SCRIPT_FAILED);
    }
    terminal
        .err()
        .println("note: stopping once each stream has ended its batch; Ctrl-C again stops at once");
    asked.countDown();
  }
}

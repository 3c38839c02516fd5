package dev.weir.cli;

import dev.weir.server.config.ConfigException;
import dev.weir.server.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir user}. */
@CommandLine.Command(name = "user", description = "Manages the users of a server.")
final class UserCommand {
  private final Terminal terminal;

  UserCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @CommandLine.Command(
      name = "add",
      description = "Adds a user to a config file, and prints their token.")
  int add(
      @Parameters(paramLabel = "NAME", description = "The user's name.") String name,
      @Option(names = "--role", paramLabel = "ROLE", description = "A role that the file defines.")
          @Nullable List<String> roles,
      @Option(
              names = "--config",
              paramLabel = "FILE",
              required = true,
              description = "The server's config file; it is made if it is missing.")
          Path config)
      throws IOException {
    String token;
    try {
      token = ConfigFile.addUser(config, name, roles == null ? List.of() : roles);
    } catch (ConfigException | IOException failure) {
      terminal
          .err()
          .println(
              "error: "
                  + (failure instanceof IOException
                      ? "cannot write " + config + ": " + failure
                      : failure.getMessage()));
      return Main.SCRIPT_FAILED;
    }
    terminal
        .err()
        .println(
            "note: this is the token of "
                + name
                + "; only its hash is kept, so it is not shown again");
    terminal.print(token + "\n");
    return CommandLine.ExitCode.OK;
  }
}

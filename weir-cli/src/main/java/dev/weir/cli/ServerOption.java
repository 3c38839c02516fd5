package dev.weir.cli;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The option of the commands that can work on a server. */
final class ServerOption {
  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandLine.Model.CommandSpec command;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Works in your session on this server, with the token in WEIR_TOKEN.")
  private Optional<String> server = Optional.empty();

  /** Returns the server's address, ending in a slash. */
  Optional<URI> url() {
    return server.map(this::parse);
  }

  private URI parse(String given) {
    for (String option : List.of("--conf", "--jar", "--master")) {
      if (command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw wrongUsage(
            option
                + " is for starting an engine, so it belongs to weir serve and not beside --server");
      }
    }
    try {
      // The link that "serve" prints may be pasted whole.
      String address = given.replaceFirst("#.*", "");
      URI url =
          new URI(
              (address.contains("://") ? "" : "http://")
                  + address
                  + (address.endsWith("/") ? "" : "/"));
      if (url.getHost() == null || !url.getScheme().matches("https?")) {
        throw new URISyntaxException(given, "not HTTP");
      }
      return url;
    } catch (URISyntaxException malformed) {
      throw wrongUsage("--server takes a URL such as http://localhost:9003");
    }
  }

  private CommandLine.ParameterException wrongUsage(String message) {
    return new CommandLine.ParameterException(command.commandLine(), message);
  }
}

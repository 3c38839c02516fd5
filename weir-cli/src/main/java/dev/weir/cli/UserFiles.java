package dev.weir.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What the command line keeps for its user, where only they can read it. */
final class UserFiles {
  static final String TOKEN_VARIABLE = "WEIR_TOKEN";

  private UserFiles() {}

  static Path folder() {
    String state = System.getenv("XDG_STATE_HOME");
    return Path.of(
        state == null || state.isEmpty()
            ? System.getProperty("user.home") + "/.local/state"
            : state,
        "weir");
  }

  /** Returns the file for the administrator's token of this user's server on a port. */
  static Path tokenFile(int port) {
    return folder().resolve("tokens").resolve(Integer.toString(port));
  }

  static Optional<String> storedToken(int port) throws IOException {
    Path file = tokenFile(port);
    return Files.exists(file)
        ? Optional.of(Files.readString(file).strip()).filter(token -> !token.isEmpty())
        : Optional.empty();
  }

  static Optional<String> givenToken() {
    return Optional.ofNullable(System.getenv(TOKEN_VARIABLE))
        .map(String::strip)
        .filter(token -> !token.isEmpty());
  }
}

package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.weir.engine.Engine;
import dev.weir.lang.errors.Secrets;
import dev.weir.server.config.ConfigFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The one server of the test JVM, on a free port. Its users and grants are in {@code weir.toml}.
 */
public final class TestServer {
  public static final String ADMIN_TOKEN = "the-administrators-token";
  public static final Path FOLDER = temporaryFolder();
  public static final Path CONFIG = FOLDER.resolve("weir.toml");
  public static final Queue<String> WARNINGS = new ConcurrentLinkedQueue<>();

  /** Without a closing slash. */
  public static final String URL = start();

  public static final Client ADMIN = new Client(ADMIN_TOKEN);

  private static final AtomicInteger USERS = new AtomicInteger();

  private TestServer() {}

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory(Files.createDirectories(Path.of("target")), "server")
          .toRealPath();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String start() {
    System.setProperty("weir.cache", "target/test-cache");
    try {
      Files.writeString(
          CONFIG,
          Resources.toString(Resources.getResource("weir.toml"), UTF_8)
              .replace("FOLDER", FOLDER.toString()));
      Server server =
          new Server(
              new Server.Options(
                  "127.0.0.1",
                  0,
                  Optional.of(CONFIG),
                  FOLDER.resolve("state"),
                  ADMIN_TOKEN,
                  Engine.Config.local(),
                  new Secrets(),
                  WARNINGS::add));
      return "http://127.0.0.1:" + server.start();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Adds a user whom no other test knows. */
  public static Client newUser(String... roles) {
    String name = "user" + USERS.incrementAndGet();
    try {
      return new Client(name, ConfigFile.addUser(CONFIG, name, List.of(roles)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

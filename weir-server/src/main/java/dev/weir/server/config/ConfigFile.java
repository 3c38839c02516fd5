package dev.weir.server.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The config file, whose users, roles and authorizer take effect as soon as it is saved. */
public final class ConfigFile implements Supplier<ServerConfig> {
  private final Optional<Path> file;
  private final Consumer<String> warnings;
  private ServerConfig config;
  private List<Object> stamp;

  /** Without a file, there is only the administrator. */
  public ConfigFile(Optional<Path> file, Consumer<String> warnings) {
    this.file = file;
    this.warnings = warnings;
    this.stamp = stamp();
    this.config = file.map(ConfigFile::read).orElseGet(ServerConfig::defaults);
  }

  private static ServerConfig read(Path file) {
    try {
      return ConfigReader.read(Files.readString(file));
    } catch (NoSuchFileException missing) {
      throw new ConfigException("there is no file " + file);
    } catch (CharacterCodingException undecodable) {
      throw new ConfigException(file + " is not UTF-8 text");
    } catch (IOException | ConfigException unreadable) {
      throw new ConfigException(file + ": " + unreadable.getMessage());
    }
  }

  private List<Object> stamp() {
    return file.map(Path::toFile)
        .map(now -> List.<Object>of(now.lastModified(), now.length()))
        .orElse(List.of());
  }

  /**
   * While the file has a mistake nobody has a grant or a token, since the edit may take one away.
   */
  @Override
  public synchronized ServerConfig get() {
    List<Object> now = stamp();
    if (!now.equals(stamp)) {
      stamp = now;
      try {
        config = read(file.orElseThrow());
      } catch (ConfigException mistake) {
        warnings.accept(
            mistake.getMessage() + "; until that is mended, only the administrator is served");
        config = config.broken();
      }
    }
    return config;
  }

  /**
   * Adds a user to the end of a file, which is made if it is missing, and returns the new token.
   */
  public static String addUser(Path file, String name, List<String> roles) throws IOException {
    boolean isNew = !Files.exists(file);
    if (!isNew && read(file).users().containsKey(name)) {
      throw new ConfigException(
          "%s has a user '%s' already; for a new token, delete that user first"
              .formatted(file, name));
    }
    String token = Tokens.fresh();
    String addition =
        "%s\n[users.%s]\ntoken = \"%s\"\nroles = [%s]\n"
            .formatted(
                isNew ? "version = " + ServerConfig.VERSION + "\n" : "",
                name.matches("\\w+") ? name : quoted(name),
                Tokens.hash(token),
                roles.stream().map(ConfigFile::quoted).collect(joining(", ")));
    ConfigReader.read((isNew ? "" : Files.readString(file)) + addition);
    if (isNew) {
      Files.createFile(file, PrivateFiles.OWNER_ONLY);
    }
    Files.writeString(file, addition, StandardOpenOption.APPEND);
    return token;
  }

  private static String quoted(String text) {
    return new TextNode(text).toString();
  }
}

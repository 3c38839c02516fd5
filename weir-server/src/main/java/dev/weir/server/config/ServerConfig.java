package dev.weir.server.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The config file. Whatever it leaves out has its default.
 *
 * @param homes the folder in which each user has a home of the same name
 * @param settings Spark's and Weir's
 * @param isBroken whether this stands in for a file that cannot be read, and so allows nothing
 * @param connections each with its {@code format} and the options of a {@code connect}
 */
public record ServerConfig(
    int version,
    Optional<String> homes,
    Limits limits,
    Map<String, String> settings,
    Map<String, Map<String, String>> connections,
    Optional<Outside> authorizer,
    Map<String, Grants> roles,
    Map<String, User> users,
    boolean isBroken) {
  public static final int VERSION = 1;
  public static final String ADMINISTRATOR = "admin";

  /** The role that every user has. */
  public static final String EVERYONE = "everyone";

  /** A name is also that of a folder. */
  public static final Pattern USER_NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.@+ -]{0,127}");

  /** A server that decides which data the owners may use who are no users here. */
  public record Outside(String url, String secret) {}

  /**
   * One user.
   *
   * @param token the hash of it; without one, only the administrator can act as this user
   */
  public record User(Optional<String> token, List<String> roles, Optional<String> home) {}

  public static ServerConfig defaults() {
    return ConfigReader.read("");
  }

  ServerConfig broken() {
    return new ServerConfig(
        version, homes, limits, settings, connections, authorizer, Map.of(), Map.of(), true);
  }

  /** Returns the grants of all of a user's roles. */
  public List<Grants> grantsOf(String user) {
    Stream<String> own =
        Optional.ofNullable(users.get(user)).stream().flatMap(known -> known.roles.stream());
    return Stream.concat(Stream.of(EVERYONE), own)
        .flatMap(role -> Stream.ofNullable(roles.get(role)))
        .toList();
  }
}

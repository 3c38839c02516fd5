package dev.weir.server.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.weir.lang.errors.Suggestions;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads the config file's text. A misspelt key is an error, since it would be a missing limit or
 * grant.
 */
final class ConfigReader {
  private static final int MEGABYTE = 1 << 20;
  private static final int MANY = 1_000_000_000;

  private ConfigReader() {}

  static ServerConfig read(String text) {
    Section file = new Section("", parse(StringUtils.removeStart(text, "\uFEFF")));
    int version = file.count("version", ServerConfig.VERSION, 1, MANY);
    if (version > ServerConfig.VERSION) {
      throw file.mistake("version", "this file is for a newer Weir");
    }
    Section roles = file.section("roles");
    Map<String, Grants> grants = roles.each(name -> grants(roles.section(name)));
    Section users = file.section("users");
    Section connections = file.section("connections");
    ServerConfig config =
        new ServerConfig(
            version,
            file.text("homes"),
            limits(file.section("limits")),
            file.section("settings").flatTexts(),
            connections.each(name -> connection(connections, name)),
            outside(file.section("authorizer")),
            grants,
            users.each(name -> user(users, name, grants.keySet())),
            false);
    List<String> tokens =
        config.users().values().stream().flatMap(user -> user.token().stream()).toList();
    if (Set.copyOf(tokens).size() < tokens.size()) {
      throw file.mistake("users", "two of them have the same token");
    }
    return file.whole(config);
  }

  private static JsonNode parse(String text) {
    try {
      return new TomlMapper().readTree(text);
    } catch (JsonProcessingException malformed) {
      throw new ConfigException(
          (malformed.getLocation() == null
                  ? ""
                  : "line " + malformed.getLocation().getLineNr() + ": ")
              + malformed.getOriginalMessage());
    }
  }

  private static Limits limits(Section limits) {
    int cores = Runtime.getRuntime().availableProcessors();
    return limits.whole(
        new Limits(
            limits.count("requestMegabytes", 16, 1, 1024) * MEGABYTE,
            limits.count("resultRows", 1_000_000, 1, MANY),
            limits.count("resultMegabytes", 64, 1, 1024) * MEGABYTE,
            limits.count("running", Math.max(16, 2 * cores), 1, 128),
            limits.count("runningPerUser", 4, 1, 128),
            limits.count("queued", 256, 0, 4096),
            limits.count("queuedPerUser", 32, 0, 4096),
            limits.count("streamsPerUser", 32, 0, MANY),
            limits.count("sessions", 1000, 1, MANY),
            Duration.ofSeconds(limits.count("idleSeconds", 3600, 1, MANY))));
  }

  private static Map<String, String> connection(Section connections, String name) {
    Map<String, String> options = connections.section(name).flatTexts();
    if (!name.matches("\\w+") || !options.getOrDefault("format", "").matches("jdbc|kafka")) {
      throw connections.mistake(
          name, "a connection has a plain name, and format = \"jdbc\" or \"kafka\"");
    }
    return options;
  }

  private static Optional<ServerConfig.Outside> outside(Section authorizer) {
    if (!authorizer.isGiven()) {
      return Optional.empty();
    }
    String url = authorizer.text("url").orElse("");
    if (!url.matches("https?://\\S+")) {
      throw authorizer.mistake("url", "expected a URL that starts with http:// or https://");
    }
    return authorizer.whole(
        Optional.of(new ServerConfig.Outside(url, authorizer.text("secret").orElse(""))));
  }

  private static Grants grants(Section role) {
    Section columns = role.section("columns");
    List<String> powers =
        Stream.of(Grants.Power.values())
            .map(power -> power.name().toLowerCase(Locale.ROOT))
            .toList();
    Set<Grants.Power> may = EnumSet.noneOf(Grants.Power.class);
    for (String power : role.texts("may")) {
      if (!powers.contains(power)) {
        throw role.mistake("may", Suggestions.unknownChoice("right", power, powers));
      }
      may.add(Grants.Power.valueOf(power.toUpperCase(Locale.ROOT)));
    }
    List<String> servers = role.texts("call");
    if (!servers.stream().allMatch(server -> server.matches("\\*|https?://[\\w.:\\[\\]-]+/?"))) {
      throw role.mistake(
          "call", "a grant is for a whole server, such as \"https://api.example.com\", or \"*\"");
    }
    return role.whole(
        new Grants(
            data(role, "read"),
            data(role, "write"),
            columns.each(table -> {
              if (table.contains("*") || !namesData(table)) {
                throw columns.mistake(
                    table, "expected the whole name of one table, or a folder from the root");
              }
              return columns.texts(table);
            }),
            role.texts("databases"),
            servers,
            role.texts("environment"),
            role.texts("settings"),
            may));
  }

  private static List<String> data(Section role, String key) {
    List<String> names = role.texts(key);
    for (String name : names) {
      if (!namesData(name) || (name.matches("(/|file:).*") && name.contains("*"))) {
        throw role.mistake(
            key,
            "'%s' is neither a folder from the root, which covers all under it, nor a name as weir check --access prints it, such as \"delta:sales.*\""
                .formatted(name));
      }
    }
    return names;
  }

  private static boolean namesData(String name) {
    return name.matches("/.*|\\w[\\w+.-]*:/.+|(hive|delta|kafka|h2|oracle):.+");
  }

  private static ServerConfig.User user(Section users, String name, Set<String> roles) {
    if (name.equals(ServerConfig.ADMINISTRATOR)
        || !ServerConfig.USER_NAME.matcher(name).matches()) {
      throw users.mistake(
          name,
          "a user's name is made of letters, digits and _ . @ + -, and is not "
              + ServerConfig.ADMINISTRATOR);
    }
    Section user = users.section(name);
    Optional<String> token = user.text("token");
    if (token.filter(hash -> !Tokens.isHash(hash)).isPresent()) {
      throw user.mistake(
          "token", "expected the hash that 'weir user add' writes, and never the token itself");
    }
    for (String role : user.texts("roles")) {
      if (!roles.contains(role)) {
        throw user.mistake("roles", Suggestions.unknown("role", role, roles));
      }
    }
    return user.whole(new ServerConfig.User(token, user.texts("roles"), user.text("home")));
  }
}

package dev.weir.server.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.engine.access.Access;
import dev.weir.engine.files.Locations;
import dev.weir.server.config.ServerConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * Asks another server, in the form that Byzer's engine does. Whatever it does not allow is denied.
 */
record OutsideAuthorizer(ServerConfig.Outside server) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static boolean decides(Access access) {
    return access.kind().reads()
        || access.kind().writes()
        || access.kind() == Access.Kind.RUN_IN_DATABASE;
  }

  List<Access> denied(String owner, String home, List<Access> wanted) {
    List<Access> denied = new ArrayList<>();
    List<Access> asked = new ArrayList<>();
    for (Access access : wanted) {
      // It is told a name, and cannot know that a link under the home leads elsewhere.
      boolean misleads =
          access.name().startsWith(home) && !new Folders(List.of(home)).cover(access.name());
      (misleads ? denied : asked).add(access);
    }
    JsonNode answers = asked.isEmpty() ? JSON.createArrayNode() : ask(owner, home, asked);
    for (int index = 0; index < asked.size(); index++) {
      if (!answers.get(index).booleanValue()) {
        denied.add(asked.get(index));
      }
    }
    return denied;
  }

  private JsonNode ask(String owner, String home, List<Access> wanted) {
    try {
      String tables =
          JSON.writeValueAsString(wanted.stream().map(OutsideAuthorizer::describe).toList());
      JsonNode answers =
          JSON.readTree(
              Forms.post(
                  server.url(),
                  Map.of(),
                  Map.of(
                      "tables",
                      tables,
                      "owner",
                      owner,
                      "home",
                      home,
                      "auth_secret",
                      server.secret())));
      if (!answers.isArray() || answers.size() != wanted.size()) {
        throw new IOException("it did not answer with one boolean for each table");
      }
      return answers;
    } catch (IOException failure) {
      throw new UncheckedIOException(
          new IOException("cannot ask the authorizer: " + failure.getMessage()));
    }
  }

  private static Map<String, Object> describe(Access access) {
    String name = access.name();
    return switch (access.kind()) {
      case READ_PATH, WRITE_PATH ->
          entry(access, "hdfs", "hdfs", "", Locations.withoutFileScheme(name));
      case RUN_IN_DATABASE ->
          entry(access, "jdbc", StringUtils.substringBefore(name, ':'), name, "");
      default -> {
        String source = StringUtils.substringBefore(name, ':');
        String rest = name.substring(source.length() + 1);
        if (source.equals("hive") || source.equals("delta")) {
          yield entry(
              access,
              "hive",
              source,
              StringUtils.substringBefore(rest, '.'),
              StringUtils.substringAfter(rest, '.'));
        }
        yield entry(
            access,
            source.equals("kafka") ? "kafka" : "jdbc",
            source,
            StringUtils.substringBeforeLast(source.equals("kafka") ? rest : name, "/"),
            StringUtils.substringAfterLast(name, '/'));
      }
    };
  }

  private static Map<String, Object> entry(
      Access access, String type, String source, String database, String table) {
    String operation =
        access.kind().reads() ? "load" : access.kind().writes() ? "save" : "directQuery";
    return Map.of(
        "db", database,
        "table", table,
        "operateType", operation,
        "sourceType", source,
        "tableType", Map.of("name", type, "includes", List.of(source)));
  }
}

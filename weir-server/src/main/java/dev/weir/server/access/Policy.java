package dev.weir.server.access;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.weir.engine.access.Access;
import dev.weir.engine.access.Authorizer;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.server.config.Grants;
import dev.weir.server.config.ServerConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides for a user who is not the administrator: their home is theirs, and all else needs a
 * grant.
 */
record Policy(Supplier<ServerConfig> config, String home) implements Authorizer {
  /** These change how a user's own queries read, and reach nothing outside them. */
  private static final List<String> HARMLESS_SETTINGS =
      List.of(
          "spark.sql.session.timeZone",
          "spark.sql.ansi.enabled",
          "spark.sql.shuffle.partitions",
          "weir.fastPaths");

  @Override
  public List<Access> denied(String user, List<Access> wanted) {
    ServerConfig now = config.get();
    List<Grants> grants = now.grantsOf(user);
    Optional<ServerConfig.Outside> outside =
        now.authorizer().filter(server -> !now.users().containsKey(user));
    List<Access> denied = new ArrayList<>();
    List<Access> toAsk = new ArrayList<>();
    for (Access access : wanted) {
      if (now.isBroken() || isForgery(access, grants)) {
        denied.add(access);
      } else if (outside.isPresent() && OutsideAuthorizer.decides(access)) {
        toAsk.add(access);
      } else if (!allows(grants, access)) {
        denied.add(access);
      }
    }
    outside.ifPresent(
        server -> denied.addAll(new OutsideAuthorizer(server).denied(user, home, toAsk)));
    return denied;
  }

  /** Whoever may run code can write these anyway. */
  private static boolean isForgery(Access access, List<Grants> grants) {
    return access.kind() == Access.Kind.WRITE_PATH
        && Folders.isReserved(access.name())
        && !may(grants, Grants.Power.CODE);
  }

  private boolean allows(List<Grants> grants, Access access) {
    String name = access.name();
    return switch (access.kind()) {
      case READ_PATH -> new Folders(withHome(readable(grants))).cover(name);
      case WRITE_PATH -> new Folders(withHome(all(grants, Grants::write))).cover(name);
      case READ_TABLE, READ_TOPIC -> matchesAny(readable(grants), name);
      case WRITE_TABLE, WRITE_TOPIC -> matchesAny(all(grants, Grants::write), name);
      case READ_COLUMN -> false;
      case RUN_IN_DATABASE -> matchesAny(all(grants, Grants::databases), name);
      case CALL_URL ->
          all(grants, Grants::call).stream()
              .anyMatch(server -> server.equals("*") || isOn(server, name));
      case READ_ENVIRONMENT -> matchesAny(all(grants, Grants::environment), name);
      case CHANGE_SETTING ->
          HARMLESS_SETTINGS.contains(name) || matchesAny(all(grants, Grants::settings), name);
      case RUN_CODE -> may(grants, Grants.Power.CODE);
      case RUN_PYTHON -> may(grants, Grants.Power.PYTHON);
      case RUN_SHELL -> may(grants, Grants.Power.SHELL);
      case SHARE -> may(grants, Grants.Power.SHARE);
    };
  }

  @Override
  public Optional<Set<String>> columns(String user, Access read) {
    List<List<String>> granted =
        config.get().grantsOf(user).stream()
            .flatMap(grants -> grants.columns().entrySet().stream())
            .filter(grant ->
                read.kind() == Access.Kind.READ_PATH
                    ? Folders.areSame(grant.getKey(), read.name())
                    : read.kind() == Access.Kind.READ_TABLE && matches(grant.getKey(), read.name()))
            .map(Map.Entry::getValue)
            .toList();
    return granted.isEmpty()
        ? Optional.empty()
        : Optional.of(granted.stream().flatMap(List::stream).collect(toSet()));
  }

  private List<String> withHome(List<String> folders) {
    return Stream.concat(Stream.of(home), folders.stream()).toList();
  }

  private static List<String> readable(List<Grants> grants) {
    return Stream.concat(all(grants, Grants::read).stream(), all(grants, Grants::write).stream())
        .toList();
  }

  private static List<String> all(List<Grants> grants, Function<Grants, List<String>> kind) {
    return grants.stream().map(kind).flatMap(List::stream).toList();
  }

  private static boolean may(List<Grants> grants, Grants.Power power) {
    return grants.stream().anyMatch(role -> role.may().contains(power));
  }

  private static boolean isOn(String server, String url) {
    return !url.equals("*") && Urls.origin(Urls.parse(server)).equals(Urls.origin(Urls.parse(url)));
  }

  private static boolean matchesAny(List<String> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> matches(pattern, name));
  }

  /**
   * A star matches only what a name is made of, or a pattern of topics such as "open|secret" would
   * pass for "open*". The catalog alone ignores letter case.
   */
  private static boolean matches(String pattern, String name) {
    if (pattern.equals("*")) {
      return true;
    }
    String regex =
        Splitter.on('*')
            .splitToStream(pattern)
            .map(Pattern::quote)
            .collect(joining("[\\p{L}\\p{N}_.\" -]*"));
    return Pattern.compile(regex, name.startsWith("hive:") ? Pattern.CASE_INSENSITIVE : 0)
        .matcher(name)
        .matches();
  }
}

package dev.weir.server.access;

import dev.weir.engine.access.Authorizer;
import dev.weir.engine.files.Locations;
import dev.weir.server.config.Grants;
import dev.weir.server.config.ServerConfig;
import dev.weir.server.config.Tokens;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells who a token is, and where each user's home lies. */
public final class Users {
  private final Supplier<ServerConfig> config;
  private final String administratorsHash;
  private final Path usualHomes;

  public Users(Supplier<ServerConfig> config, String administratorsToken, Path usualHomes) {
    this.config = config;
    this.administratorsHash = Tokens.hash(administratorsToken);
    this.usualHomes = usualHomes;
  }

  /** Hashes are compared, so the time that takes says nothing of a token. */
  public String callerWith(Optional<String> token) {
    String hash =
        Tokens.hash(
            token.orElseThrow(() ->
                Refusal.forbidden("this call needs a token, as access_token or a bearer header")));
    if (hash.equals(administratorsHash)) {
      return ServerConfig.ADMINISTRATOR;
    }
    return config.get().users().entrySet().stream()
        .filter(user -> user.getValue().token().equals(Optional.of(hash)))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(() ->
            Refusal.forbidden(
                config.get().isBroken()
                    ? "the server's config file has a mistake, which its administrator must mend"
                    : "the token is not valid"));
  }

  /** Only the administrator may ask for another owner or another home. */
  public Identity identify(String caller, Optional<String> askedOwner, Optional<String> askedHome) {
    String owner = askedOwner.orElse(caller);
    if (!ServerConfig.USER_NAME.matcher(owner).matches()) {
      throw Refusal.badRequest("an owner's name is made of letters, digits and _ . @ + -");
    }
    Optional<String> home = askedHome.map(Locations::asHome).or(() -> homeOf(owner));
    if (!caller.equals(ServerConfig.ADMINISTRATOR)) {
      if (!owner.equals(caller)) {
        throw Refusal.forbidden(
            "this token is that of '%s'; only the administrator's may name another owner"
                .formatted(caller));
      }
      if (!home.equals(homeOf(owner))) {
        throw Refusal.forbidden("only the administrator's token may choose a home");
      }
    }
    return new Identity(caller, owner, home);
  }

  /** The administrator has none, and uses paths as they are written. */
  public Optional<String> homeOf(String user) {
    ServerConfig now = config.get();
    if (user.equals(ServerConfig.ADMINISTRATOR)
        || !ServerConfig.USER_NAME.matcher(user).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        Locations.asHome(
            Optional.ofNullable(now.users().get(user))
                .flatMap(ServerConfig.User::home)
                .orElse(now.homes().orElse(usualHomes.toString()) + "/" + user)));
  }

  public Authorizer authorizerOf(Identity who) {
    return who.isAdministrator()
        ? Authorizer.ALLOW_ALL
        : new Policy(config, who.home().orElseThrow());
  }

  public boolean may(Identity who, Grants.Power power) {
    return who.isAdministrator()
        || config.get().grantsOf(who.owner()).stream()
            .anyMatch(grants -> grants.may().contains(power));
  }
}

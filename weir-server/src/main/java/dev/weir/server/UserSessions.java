package dev.weir.server;

import dev.weir.engine.Engine;
import dev.weir.engine.Session;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Gives each user of a shared engine one session, so that nobody sees another's tables or
 * variables.
 */
public final class UserSessions implements Closeable {
  private final Engine engine;
  private final Function<String, Optional<String>> homeOf;
  private final Map<String, Session> byUser = new ConcurrentHashMap<>();

  public UserSessions(Engine engine, Function<String, Optional<String>> homeOf) {
    this.engine = engine;
    this.homeOf = homeOf;
  }

  /** Returns the user's session, which is opened on first use. */
  public Session of(String user) {
    return byUser.computeIfAbsent(
        user, newcomer -> engine.openSession(newcomer, homeOf.apply(newcomer)));
  }

  /** Drops all that the user's scripts defined, apart from application variables. */
  public void logOut(String user) throws IOException {
    Session session = byUser.remove(user);
    if (session != null) {
      session.close();
    }
  }

  @Override
  public void close() throws IOException {
    for (String user : byUser.keySet()) {
      logOut(user);
    }
  }
}

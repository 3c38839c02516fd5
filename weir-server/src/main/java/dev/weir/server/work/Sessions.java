package dev.weir.server.work;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import dev.weir.engine.Engine;
import dev.weir.engine.Session;
import dev.weir.engine.core.RunningStream;
import dev.weir.lang.errors.ScriptException;
import dev.weir.server.access.Identity;
import dev.weir.server.access.Refusal;
import dev.weir.server.access.Users;
import dev.weir.server.config.ConfigException;
import dev.weir.server.config.Limits;
import dev.weir.server.config.ServerConfig;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives each owner a session, so that nobody sees another's tables, and frees those that lie idle.
 */
public final class Sessions implements Closeable {
  private static final int MOST_CONVERSATIONS = 32;

  /** A session of its own for one use has a key that nobody asks for again. */
  private record Key(String owner, Optional<String> home, Optional<UUID> once) {}

  private static final class Entry {
    final Supplier<Session> opening;
    final Cache<String, Session> conversations =
        CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MOST_CONVERSATIONS).build();
    volatile @Nullable Session session;
    int uses;
    long lastUsedNanos = System.nanoTime();

    Entry(Supplier<Session> open) {
      opening = Suppliers.memoize(() -> session = open.get());
    }

    List<RunningStream> streams() {
      Session opened = session;
      return opened == null ? List.of() : opened.streams();
    }
  }

  /** The use of a session, which is not freed until this is closed. */
  public final class Lease implements AutoCloseable {
    private final Key key;
    private final Entry entry;

    private Lease(Key key, Entry entry) {
      this.key = key;
      this.entry = entry;
    }

    public Session session() {
      return entry.opening.get();
    }

    /** Returns the session as one in which each script of this name continues the one before. */
    public Session conversation(String name) {
      return entry.conversations.asMap().computeIfAbsent(name, first -> session().conversation());
    }

    @Override
    public void close() {
      synchronized (Sessions.this) {
        entry.uses--;
        entry.lastUsedNanos = System.nanoTime();
      }
      if (key.once.isPresent()) {
        freeIdle();
      }
    }
  }

  private final Engine engine;
  private final Users users;
  private final Supplier<ServerConfig> config;
  private final Limits limits;
  private final Map<Key, Entry> entries = new HashMap<>();

  public Sessions(Engine engine, Users users, Supplier<ServerConfig> config) {
    this.engine = engine;
    this.users = users;
    this.config = config;
    this.limits = config.get().limits();
  }

  public Lease of(Identity who) {
    return lease(new Key(who.owner(), who.home(), Optional.empty()), () -> open(who));
  }

  /** Returns the owner's session that was used last, under whichever home. */
  public synchronized Lease latestOf(Identity who) {
    return entries.entrySet().stream()
        .filter(each -> each.getKey().owner.equals(who.owner()) && each.getKey().once.isEmpty())
        .max(Comparator.comparingLong(each -> each.getValue().lastUsedNanos))
        .map(latest -> lease(latest.getKey(), latest.getValue().opening))
        .orElseGet(() -> of(who));
  }

  /** Returns a copy of the owner's session, which lasts only as long as it runs something. */
  public Lease copyOf(Identity who) {
    return once(
        who,
        () -> {
          try (Lease original = of(who)) {
            return original.session().copy();
          }
        });
  }

  /** Returns an empty session that lasts as long. */
  public Lease freshFor(Identity who) {
    return once(who, () -> open(who));
  }

  private Lease once(Identity who, Supplier<Session> open) {
    return lease(new Key(who.owner(), who.home(), Optional.of(UUID.randomUUID())), open);
  }

  private synchronized Lease lease(Key key, Supplier<Session> open) {
    if (!entries.containsKey(key) && entries.size() >= limits.sessions()) {
      throw Refusal.tooMany(
          "the server has reached its limit of " + limits.sessions() + " sessions");
    }
    Entry entry = entries.computeIfAbsent(key, first -> new Entry(open));
    entry.uses++;
    return new Lease(key, entry);
  }

  private Session open(Identity who) {
    who.home().filter(home -> home.startsWith("/")).ifPresent(home -> new File(home).mkdirs());
    Session session = engine.openSharedSession(who.owner(), who.home(), users.authorizerOf(who));
    config
        .get()
        .connections()
        .forEach((name, options) -> {
          try {
            session.connect(name, options);
          } catch (ScriptException mistake) {
            throw new ConfigException(
                "connections.%s in the config file: %s"
                    .formatted(
                        name, session.secrets().mask(mistake.diagnostics().get(0).message())));
          }
        });
    return session;
  }

  /** Returns the running streams of some owners, oldest first. */
  public List<RunningStream> streams(Predicate<String> owners) {
    List<Entry> theirs;
    synchronized (this) {
      theirs = List.copyOf(Maps.filterKeys(entries, key -> owners.test(key.owner)).values());
    }
    return theirs.stream()
        .flatMap(entry -> entry.streams().stream())
        .sorted(Comparator.comparing(stream -> stream.job().started()))
        .toList();
  }

  public synchronized int count() {
    return entries.size();
  }

  public void freeIdle() {
    long now = System.nanoTime();
    free((key, entry) ->
        entry.uses == 0
            && (key.once.isPresent() || now - entry.lastUsedNanos > limits.idleSession().toNanos())
            && entry.streams().isEmpty());
  }

  /** Drops all that the owner's scripts defined, and stops their streams. */
  public void logOut(String owner) {
    free((key, entry) -> key.owner.equals(owner));
  }

  private void free(BiPredicate<Key, Entry> isDue) {
    List<Entry> due;
    synchronized (this) {
      Map<Key, Entry> view =
          Maps.filterEntries(entries, each -> isDue.test(each.getKey(), each.getValue()));
      Map<Key, Entry> chosen = Map.copyOf(view);
      entries.keySet().removeAll(chosen.keySet());
      due = List.copyOf(chosen.values());
    }
    try (Closer closer = Closer.create()) {
      due.forEach(entry -> closer.register(entry.session));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    free((key, entry) -> true);
  }
}

package dev.weir.engine.script;

import com.google.common.collect.Maps;
import dev.weir.lang.options.Options;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;

/** The options that {@code connect} statements have stored, by format and name. */
public final class Connections {
  /** A connection's options, which a check may not know. */
  record Connection(Optional<Options> options, boolean isSealed) {
    static final Connection UNKNOWN = new Connection(Optional.empty(), false);
  }

  private final Map<String, Connection> byName = new ConcurrentHashMap<>();
  private volatile boolean othersMayExist;

  /** Returns connections that start as these, and whose changes stay their own. */
  Connections copy() {
    Connections copy = new Connections();
    copy.byName.putAll(byName);
    copy.othersMayExist = othersMayExist;
    return copy;
  }

  void define(String format, String name, Connection connection) {
    byName.put(key(format, name), connection);
  }

  Optional<Connection> find(String format, String name) {
    return Optional.ofNullable(byName.get(key(format, name)));
  }

  /** Keeps statements from sending its login to another address. */
  public void seal(String name) {
    Map.copyOf(named(name))
        .forEach((key, open) -> byName.put(key, new Connection(open.options, true)));
  }

  /** Returns those of this name in any format, by format and name. */
  Map<String, Connection> named(String name) {
    return Maps.filterKeys(byName, key -> StringUtils.substringAfter(key, ' ').equals(name));
  }

  /** Notes that a check has passed over something that may have connected. */
  void expectOthers() {
    othersMayExist = true;
  }

  boolean othersMayExist() {
    return othersMayExist;
  }

  /** Walks a branch that may not be taken, after which its connections are not known. */
  void inDoubt(Runnable walk) {
    Map<String, Connection> before = Map.copyOf(byName);
    walk.run();
    byName.replaceAll((name, now) -> now.equals(before.get(name)) ? now : Connection.UNKNOWN);
  }

  private static String key(String format, String name) {
    return format.toLowerCase(Locale.ROOT) + " " + name;
  }
}

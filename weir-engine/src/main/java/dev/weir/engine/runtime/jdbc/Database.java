package dev.weir.engine.runtime.jdbc;

import java.io.IOException;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Where a database is, and how to log in. It travels to executors, and holds nothing open. */
public final class Database implements Serializable {
  /**
   * What each connection starts with.
   *
   * @param driver the driver's class, or empty for whichever accepts the URL
   * @param firstStatement runs on each connection, unless it is empty
   * @param timeoutSeconds the longest that a statement may take, or 0
   */
  public record Address(
      String url,
      String driver,
      Map<String, String> properties,
      String firstStatement,
      int timeoutSeconds)
      implements Serializable {
    /** Returns the URL without its login and parameters, which is safe to show. */
    public String name() {
      return url.replaceFirst("(?s)[?;].*", "")
          .replaceFirst("(?s)(//|:(thin|oci):).*@", "$1")
          .replaceFirst("^jdbc:", "");
    }

    public Dialect dialect() {
      return Dialect.of(url);
    }

    @Override
    public String toString() {
      return name();
    }
  }

  /** Work on a connection. */
  @FunctionalInterface
  public interface Work<T> {
    T on(Link link) throws SQLException, IOException;
  }

  private final Address address;
  private final ZoneId zone;

  /** An executor has the user's jars in its task's loader instead. */
  private final transient @Nullable ClassLoader jars;

  /** A time without a zone is read and written as one in {@code zone}. */
  public Database(Address address, ZoneId zone, ClassLoader jars) {
    this.address = address;
    this.zone = zone.normalized();
    this.jars = jars;
  }

  public Address address() {
    return address;
  }

  public Dialect dialect() {
    return address.dialect();
  }

  public ZoneId zone() {
    return zone;
  }

  Database withUrlEnding(String ending) {
    return new Database(
        new Address(
            address.url + ending,
            address.driver,
            address.properties,
            address.firstStatement,
            address.timeoutSeconds),
        zone,
        loader());
  }

  /** Opens a connection, which the caller closes. */
  public Link connect() {
    try {
      return open();
    } catch (SQLException failure) {
      throw new DatabaseException("cannot connect to " + this, failure);
    }
  }

  /** Connects for the length of some work, and says what could not be done if it fails. */
  public <T> T using(String failed, Work<T> work) throws IOException {
    try (Link link = connect()) {
      return work.on(link);
    } catch (SQLException failure) {
      throw new DatabaseException(failed, failure);
    }
  }

  Link open() throws SQLException {
    Properties properties = new Properties();
    properties.putAll(dialect().driverDefaults());
    properties.keySet().removeIf(name -> StringUtils.containsIgnoreCase(address.url, name + "="));
    properties.putAll(address.properties);
    Driver driver = driver();
    // A driver's own complaint would quote the URL.
    Connection connection =
        driver.acceptsURL(address.url) ? driver.connect(address.url, properties) : null;
    if (connection == null) {
      throw new DatabaseException(
          "the driver %s does not take this URL; check its form, and percent-encode special characters in it, as %%25 for %%, or give the password as the option password"
              .formatted(driver.getClass().getName()));
    }
    return Link.over(connection, this);
  }

  private ClassLoader loader() {
    return jars == null ? Thread.currentThread().getContextClassLoader() : jars;
  }

  /** {@code DriverManager} would hide the drivers that come from the user's jars. */
  private Driver driver() throws SQLException {
    ClassLoader loader = loader();
    String remedy = "; Weir brings those of PostgreSQL and H2, and takes others by --jar";
    if (address.driver.isEmpty()) {
      // A driver that takes only a plain URL of this kind is there, and the URL is at fault.
      String plain = address.url.replaceFirst("(?s)^(jdbc:\\w+).*", "$1://host/database");
      for (String url : List.of(address.url, plain)) {
        for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
          if (driver.acceptsURL(url)) {
            return driver;
          }
        }
      }
      throw new DatabaseException("there is no driver for " + this + remedy);
    }
    try {
      return Class.forName(address.driver, false, loader)
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException unusable) {
      throw new DatabaseException("there is no driver named " + address.driver + remedy);
    }
  }

  @Override
  public String toString() {
    return address.name();
  }
}

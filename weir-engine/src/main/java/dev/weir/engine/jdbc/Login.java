package dev.weir.engine.jdbc;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.Dialect;
import dev.weir.engine.runtime.jdbc.H2;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.io.Closeable;
import java.io.IOException;
import java.net.URL;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The options that say where a database is, and a statement's way to it. */
final class Login {
  private static final Option<Rendered> URL =
      Option.text("url", "The database's JDBC URL, with any properties for its driver.");
  private static final Option<Rendered> DRIVER =
      Option.text("driver", "The driver's class; by default, whichever takes the URL.");
  private static final Option<Rendered> USER = Option.text("user", "The user to log in as.");
  private static final Option<Rendered> PASSWORD = Option.text("password", "That user's password.");
  private static final Option<Rendered> FIRST_STATEMENT =
      Option.text("sessionInitStatement", "A statement that each new connection runs first.");
  private static final Option<Integer> TIMEOUT =
      Option.count(
          "queryTimeout", "The seconds that a statement may take; no limit by default.", 0);

  static final OptionSet OPTIONS =
      OptionSet.of(URL, DRIVER, USER, PASSWORD, FIRST_STATEMENT, TIMEOUT);

  private static final Pattern H2_FILE =
      Pattern.compile("jdbc:h2:(?!mem:|tcp:|ssl:)(file:)?(\\./)?(?<path>[^;]*)(?<settings>.*)");

  private final Invocation invocation;
  private final Database.Address address;

  Login(Invocation invocation) {
    this.invocation = invocation;
    Map<String, String> properties = new HashMap<>();
    for (Option<Rendered> option : List.of(USER, PASSWORD)) {
      invocation.options().find(option).ifPresent(set -> properties.put(option.name(), set.text()));
    }
    this.address =
        new Database.Address(
            url(invocation),
            textOf(DRIVER),
            properties,
            textOf(FIRST_STATEMENT),
            invocation.options().find(TIMEOUT).orElse(0));
  }

  private String textOf(Option<Rendered> option) {
    return invocation.options().find(option).map(Rendered::text).orElse("").strip();
  }

  private static String url(Invocation invocation) {
    Rendered url = invocation.options().find(URL).orElseThrow(() -> noDatabase(invocation.path()));
    if (!url.text().startsWith("jdbc:")) {
      throw new ScriptException(
          url.position(), "a database's URL starts with jdbc:, as in jdbc:postgresql://host/shop");
    }
    Matcher file = H2_FILE.matcher(url.text());
    return file.matches() && !invocation.locations().home().isEmpty()
        ? "jdbc:h2:file:"
            + invocation.locations().resolve(file.group("path"), url.position())
            + file.group("settings")
        : url.text();
  }

  private static ScriptException noDatabase(Rendered path) {
    return new ScriptException(
        path.position(),
        path.text().contains(".")
            ? "there is no connection named '%s'"
                .formatted(StringUtils.substringBefore(path.text(), "."))
            : "this names no database",
        "write connect jdbc where url=\"...\" as NAME before it, or give the option url");
  }

  /** Returns the database's name, which holds no login. */
  String name() {
    return address.name();
  }

  Dialect dialect() {
    return address.dialect();
  }

  /** Adds what using the database needs, and more if one of these options holds SQL for it. */
  Step authorizing(Step step, Option<?>... nativeSql) {
    boolean runsSql =
        Stream.concat(Stream.of(FIRST_STATEMENT), Stream.of(nativeSql))
            .anyMatch(option -> invocation.options().find(option).isPresent());
    Step checked = runsSql ? step.needing(Access.Kind.RUN_IN_DATABASE, name()) : step;
    return PlainUrls.isPlain(address.url())
        ? checked
        : checked.needing(
            Access.Kind.RUN_CODE,
            (H2.isEmbedded(address.url()) ? "" : "the driver's settings in the URL of ") + name());
  }

  /**
   * Returns the database. An embedded one stays open as long as the session, or it would vanish.
   */
  Database database(Workspace workspace) {
    Database database = databaseAt(address, workspace);
    if (H2.isEmbedded(address.url())) {
      workspace.keepOpen(name(), () -> closer(database.connect()));
    }
    return database;
  }

  private static Closeable closer(Link link) {
    return () -> {
      try {
        link.close();
      } catch (SQLException failure) {
        throw new IOException(failure);
      }
    };
  }

  private static Database databaseAt(Database.Address address, Workspace workspace) {
    return new Database(address, workspace.sql().timeZone(), workspace.jars().loader());
  }

  /** Returns the database for a dry run, or empty if connecting to it would create it. */
  Optional<Database> existingDatabase(Workspace workspace) {
    return H2.isEmbedded(address.url())
        ? H2.ifExisting(databaseAt(address, workspace))
        : Optional.of(databaseAt(address, workspace));
  }

  /** Notes that a dry run has passed over a save, whose table a later query may need. */
  void rehearseSave(Workspace workspace) {
    workspace.rehearseSave(name(), workspace.spark().emptyDataFrame());
  }

  boolean wouldHaveChanged(Workspace workspace) {
    return workspace.findRehearsedSave(name()).isPresent();
  }

  /** Notes that a dry run has passed over native statements, which may have changed any table. */
  void rehearseStatements(Workspace workspace) {
    rehearseSave(workspace);
    workspace.rehearseSave(name() + "/*", workspace.spark().emptyDataFrame());
  }

  boolean wouldHaveRunStatements(Workspace workspace) {
    return workspace.findRehearsedSave(name() + "/*").isPresent();
  }
}

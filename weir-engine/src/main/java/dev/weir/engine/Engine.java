package dev.weir.engine;

import dev.weir.engine.access.Authorizer;
import dev.weir.engine.access.Guard;
import dev.weir.engine.catalyst.SparkActivity;
import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.catalyst.SparkRuntime;
import dev.weir.engine.catalyst.SparkStart;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Lake;
import dev.weir.engine.core.SharedFunctions;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import dev.weir.engine.functions.BuiltIns;
import dev.weir.engine.hive.Metastore;
import dev.weir.engine.script.Connections;
import dev.weir.engine.script.Provenance;
import dev.weir.engine.script.SessionContext;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.run.VariableStore;
import dev.weir.lang.syntax.Script;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One Spark, and what all its sessions share. Spark starts when a script first needs it. */
public final class Engine implements Closeable {
  /**
   * How to start an engine.
   *
   * @param master Spark's master URL
   * @param jars users' classes and libraries
   */
  public record Config(
      String master, Map<String, String> settings, List<Path> jars, Authorizer authorizer) {
    public static Config local() {
      return new Config("local[*]", Map.of(), List.of(), Authorizer.ALLOW_ALL);
    }

    public Config withSettings(Map<String, String> changed) {
      return new Config(master, changed, jars, authorizer);
    }
  }

  private final Config config;
  private final Catalog catalog;
  private final VariableStore applicationVariables = new VariableStore();
  private final Secrets secrets = new Secrets();

  private final SharedFunctions sharedFunctions = new SharedFunctions();
  private final UserJars jars;
  private @Nullable SparkRuntime spark;
  private @Nullable SparkStart start;
  private boolean needsMetastore;

  public Engine(Config config) throws IOException {
    this.config = config;
    this.jars = new UserJars(config.jars(), !SparkStart.isLocal(config.master()));
    try {
      this.catalog = Catalog.load(jars.loader());
    } catch (ServiceConfigurationError | LinkageError broken) {
      jars.close();
      throw new EngineException("cannot load an extension: " + broken.getMessage(), broken);
    }
    config.settings().forEach(secrets::addIfNamedLikeOne);
  }

  /** Starts an engine on this machine's cores, with Weir's defaults. */
  public static Engine local() throws IOException {
    return new Engine(Config.local());
  }

  /** Opens a session for this process's user, whose paths are used as written. */
  public Session openSession() {
    return openSession(System.getProperty("user.name"), Optional.empty());
  }

  /** Opens a session. With a home, every path in its scripts lies under that folder. */
  public Session openSession(String owner, Optional<String> home) {
    return open(new Guard(owner, config.authorizer()), locations(home), secrets);
  }

  /**
   * Opens a session for one of several users, and starts Spark. Its secrets are its own, and a URL
   * may lead out of its home as far as the authorizer allows.
   */
  public Session openSharedSession(String owner, Optional<String> home, Authorizer authorizer) {
    Session session =
        open(new Guard(owner, authorizer), locations(home).admittingUrls(), secrets.copy());
    session.contents();
    return session;
  }

  private Locations locations(Optional<String> home) {
    return new Locations(home, Optional.ofNullable(config.settings().get(Lake.SETTING)));
  }

  private Session open(Guard guard, Locations locations, Secrets masked) {
    LazyWorkspace workspace = new LazyWorkspace(() -> newWorkspace(guard, locations));
    SessionContext context =
        new SessionContext(
            catalog,
            jars,
            guard,
            locations,
            workspace::get,
            workspace::ifStarted,
            config.settings(),
            new ConcurrentHashMap<>(config.settings()),
            new Connections(),
            new Provenance());
    return new Session(this, workspace, context, new VariableStore(), masked);
  }

  /** Starts Spark, if no script has yet, and tells what it is doing. */
  public SparkActivity activity() {
    return spark(locations(Optional.empty())).activity();
  }

  /** Returns the values that must be masked in whatever is shown or logged. */
  public Secrets secrets() {
    return secrets;
  }

  Catalog catalog() {
    return catalog;
  }

  /** Returns the variables with {@code scope="application"}. */
  public VariableStore applicationVariables() {
    return applicationVariables;
  }

  /** Has a local Spark start while its first script is checked. A cluster hears of no wrong one. */
  synchronized void expect(Script script, Locations locations) {
    needsMetastore |= start == null && Metastore.isNeededBy(script);
    if (SparkStart.isLocal(config.master()) && script.syntaxErrors().isEmpty()) {
      starting(() -> begin(locations));
    }
  }

  private Workspace newWorkspace(Guard guard, Locations locations) {
    SqlSession sql = spark(locations).newSession(guard, locations.sharedLake());
    jars.paths().forEach(jar -> sql.spark().addArtifact(jar.toUri()));
    // Hadoop looks for a connector with its configuration's class loader, not the thread's.
    sql.spark().sparkContext().hadoopConfiguration().setClassLoader(jars.loader());
    // The input for operators that need none.
    sql.defineTable("command", sql.oneRow("a", 1));
    return new Workspace(sql, locations, jars, sharedFunctions);
  }

  private SparkStart begin(Locations locations) throws IOException {
    if (start == null) {
      start =
          new SparkStart(
              config.master(), Metastore.settings(config.settings(), locations, needsMetastore));
    }
    return start;
  }

  private synchronized SparkRuntime spark(Locations locations) {
    if (spark == null) {
      spark = starting(() -> new SparkRuntime(begin(locations), BuiltIns.all()));
    }
    return spark;
  }

  /** After a failure, the next script tries again. */
  private <T> T starting(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      stopSpark();
      throw new EngineException(
          "Spark did not start: " + SparkFailure.of(failure).message(), failure);
    }
  }

  private void stopSpark() {
    if (start != null) {
      start.close();
      start = null;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (jars) {
      stopSpark();
    }
  }
}

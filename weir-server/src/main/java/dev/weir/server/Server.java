package dev.weir.server;

import com.google.common.collect.Comparators;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.catalyst.SharedCores;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.results.JsonLinesPrinter;
import dev.weir.server.access.Users;
import dev.weir.server.config.ConfigFile;
import dev.weir.server.config.Limits;
import dev.weir.server.config.ServerConfig;
import dev.weir.server.http.HttpApi;
import dev.weir.server.http.Metrics;
import dev.weir.server.state.AuditLog;
import dev.weir.server.state.StateFolder;
import dev.weir.server.work.Failure;
import dev.weir.server.work.Hosts;
import dev.weir.server.work.JobQueue;
import dev.weir.server.work.Kept;
import dev.weir.server.work.Scripts;
import dev.weir.server.work.Sessions;
import dev.weir.server.work.UserLogs;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One engine that a team shares over HTTP. */
public final class Server implements Closeable {
  private static final Duration BETWEEN_RESTORES = Duration.ofMinutes(1);
  private static final Duration FOR_SCRIPTS_TO_STOP = Duration.ofSeconds(10);
  private static final int THREADS_FOR_STREAMS = 48;

  /**
   * Spark's records of finished work, and the pages that each small task takes, would fill
   * gigabytes.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.scheduler.mode",
          "FAIR",
          "spark.driver.maxResultSize",
          "1g",
          "spark.buffer.pageSize",
          "4m",
          "spark.ui.retainedJobs",
          "200",
          "spark.ui.retainedStages",
          "200",
          "spark.ui.retainedTasks",
          "2000",
          "spark.sql.ui.retainedExecutions",
          "50",
          "spark.sql.streaming.ui.retainedQueries",
          "20");

  /**
   * How to start a server.
   *
   * @param port 0 for any that is free
   * @param state the folder for what outlasts the server
   * @param token the administrator's
   * @param engine its settings are added to those of the config file
   * @param secrets is given the values that the process must mask in its own log
   * @param warnings takes what the operator should know, such as a stream's failure
   */
  public record Options(
      String host,
      int port,
      Optional<Path> config,
      Path state,
      String token,
      Engine.Config engine,
      Secrets secrets,
      Consumer<String> warnings) {}

  private final Closer resources = Closer.create();
  private final ScheduledExecutorService chores =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().daemon().name("weir-chores-", 0).factory());
  private final Options options;
  private final ConfigFile config;
  private final Engine engine;
  private final JobQueue queue;
  private final Sessions sessions;
  private final Users users;
  private final Kept kept;
  private final Hosts hosts;
  private final HttpApi api;

  /** Reads the config file and takes the state folder. Nothing runs until {@link #start}. */
  public Server(Options options) throws IOException {
    this.options = options;
    config = new ConfigFile(options.config(), options.warnings());
    Limits limits = config.get().limits();
    StateFolder state = resources.register(new StateFolder(options.state()));
    engine = resources.register(new Engine(engineConfig()));
    config.get().settings().forEach(options.secrets()::addIfNamedLikeOne);
    config
        .get()
        .connections()
        .values()
        .forEach(login -> login.forEach(options.secrets()::addIfNamedLikeOne));
    users = new Users(config, options.token(), state.homes());
    sessions = resources.register(new Sessions(engine, users, config));
    queue = new JobQueue(limits);
    UserLogs logs = new UserLogs(options.warnings());
    kept = new Kept(state, sessions, logs);
    hosts = new Hosts(sessions, queue, logs, users, kept, this::endpoints, limits);
    AuditLog audit = state.auditLog();
    Metrics metrics = new Metrics(queue, sessions);
    Scripts scripts = new Scripts(sessions, queue, hosts, logs, audit, metrics);
    api =
        resources.register(
            new HttpApi(
                new HttpApi.Parts(
                    users,
                    sessions,
                    queue,
                    scripts,
                    hosts,
                    logs,
                    audit,
                    metrics,
                    limits,
                    engine::activity)));
  }

  private List<List<String>> endpoints() {
    return api.listEndpoints();
  }

  private Engine.Config engineConfig() {
    Engine.Config given = options.engine();
    Map<String, String> settings = new HashMap<>(SETTINGS);
    // Spark would keep a thousand threads in each pool, and each holds the session that made it.
    String threads = Integer.toString(config.get().limits().running() + THREADS_FOR_STREAMS);
    settings.put("spark.sql.shuffleExchange.maxThreadThreshold", threads);
    settings.put("spark.sql.resultQueryStage.maxThreadThreshold", threads);
    settings.putAll(config.get().settings());
    settings.putAll(given.settings());
    String master =
        given.master().equals(Engine.Config.local().master()) ? SharedCores.MASTER : given.master();
    return new Engine.Config(master, settings, given.jars(), given.authorizer());
  }

  /**
   * Returns the port, once Spark runs and what the last server left has had its first try to come
   * back.
   */
  public int start() throws IOException {
    kept.load(engine.applicationVariables());
    int port = api.listen(options.host(), options.port());
    // This also shows a mistake in the config's connections, and spares the first user the wait.
    try (Sessions.Lease lease =
        sessions.freshFor(
            users.identify(ServerConfig.ADMINISTRATOR, Optional.empty(), Optional.empty()))) {
      lease
          .session()
          .run(
              Request.of("start", "select count(*) from range(2) as warm;"),
              new JsonLinesPrinter(Writer.nullWriter()));
    }
    kept.restore(hosts::of);
    api.becomeReady();
    every(BETWEEN_RESTORES, () -> kept.restore(hosts::of));
    every(
        Comparators.min(config.get().limits().idleSession().dividedBy(2), Duration.ofSeconds(10)),
        sessions::freeIdle);
    return port;
  }

  private void every(Duration pause, Runnable chore) {
    Runnable guarded =
        () -> {
          try {
            chore.run();
          } catch (RuntimeException failure) {
            options.warnings().accept(Failure.of(failure, engine.secrets()).text());
          }
        };
    var unused =
        chores.scheduleWithFixedDelay(
            guarded, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Cancels the scripts, and lets each stream end its batch. The streams come back at the next
   * start.
   */
  @Override
  public void close() throws IOException {
    kept.serverIsClosing();
    chores.shutdownNow();
    long deadline = System.nanoTime() + FOR_SCRIPTS_TO_STOP.toNanos();
    while (!queue.jobs(owner -> true).isEmpty() && System.nanoTime() < deadline) {
      queue
          .jobs(owner -> true)
          .forEach(job -> job.stop("was cancelled, since the server is stopping"));
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    resources.close();
  }
}

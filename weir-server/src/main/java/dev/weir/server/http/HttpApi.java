package dev.weir.server.http;

import com.google.common.base.Throwables;
import dev.weir.engine.catalyst.SparkActivity;
import dev.weir.lang.errors.Secrets;
import dev.weir.server.access.Users;
import dev.weir.server.config.ConfigException;
import dev.weir.server.config.Limits;
import dev.weir.server.console.Console;
import dev.weir.server.state.AuditLog;
import dev.weir.server.work.Failure;
import dev.weir.server.work.Hosts;
import dev.weir.server.work.JobQueue;
import dev.weir.server.work.Scripts;
import dev.weir.server.work.Sessions;
import dev.weir.server.work.UserLogs;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.util.JavalinException;
import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The web server: every endpoint behind the gate, and health and the console in front of it. */
public final class HttpApi implements Closeable {
  private static final int SPARE_THREADS = 100;
  private static final int LONGEST_HEADERS = 64 << 10;

  /** What the endpoints work with. */
  public record Parts(
      Users users,
      Sessions sessions,
      JobQueue queue,
      Scripts scripts,
      Hosts hosts,
      UserLogs logs,
      AuditLog audit,
      Metrics metrics,
      Limits limits,
      Supplier<SparkActivity> spark) {}

  private final Parts parts;
  private final CountDownLatch ready = new CountDownLatch(1);
  private final ExecutorService background = Executors.newCachedThreadPool(daemons("weir-call-"));
  private final ScheduledThreadPoolExecutor beats =
      new ScheduledThreadPoolExecutor(1, daemons("weir-beat-"));
  private final List<Endpoint> endpoints = new ArrayList<>();
  private final Javalin web;

  public HttpApi(Parts parts) {
    this.parts = parts;
    beats.setRemoveOnCancelPolicy(true);
    Completions completions = new Completions(parts.sessions);
    endpoints.addAll(
        new RunScript(parts.scripts, completions, parts.logs, parts.limits, background)
            .endpoints());
    endpoints.addAll(
        new JobsApi(parts.queue, parts.sessions, parts.hosts, parts.audit, parts.spark)
            .endpoints());
    endpoints.addAll(new DataApi(parts.sessions, parts.audit, parts.limits).endpoints());
    endpoints.addAll(
        new WeirApi(parts.scripts, parts.sessions, parts.spark, beats, background).endpoints());
    endpoints.add(completions.endpoint());
    endpoints.add(parts.metrics.endpoint(parts.users));
    endpoints.add(
        Endpoint.of(
            "/openapi.json",
            "This API, in OpenAPI 3.0.",
            call -> call.reply(OpenApi.describe(endpoints, Health.DESCRIPTIONS))));
    web = Javalin.create(this::configure);
    Gate gate = new Gate(parts.users, parts.audit, parts.limits, ready);
    for (Endpoint endpoint : endpoints) {
      Handler handler =
          http -> {
            gate.pass(http, endpoint);
            parts.metrics.count(endpoint.path(), http.statusCode());
          };
      web.get(endpoint.path(), handler).post(endpoint.path(), handler);
    }
    new Health(ready, parts.spark).addTo(web);
    web.exception(Exception.class, this::failed);
  }

  private static ThreadFactory daemons(String name) {
    return Thread.ofPlatform().daemon().name(name, 0).factory();
  }

  private void configure(JavalinConfig config) {
    config.showJavalinBanner = false;
    config.startupWatcherEnabled = false;
    // A script that runs or waits holds its thread, and a kill must still get one.
    config.jetty.threadPool =
        new QueuedThreadPool(parts.limits.running() + parts.limits.queued() + SPARE_THREADS);
    config.jetty.modifyHttpConfiguration(http -> http.setRequestHeaderSize(LONGEST_HEADERS));
    // A pager may stop reading rows for a long time.
    config.jetty.modifyHttpConfiguration(
        http -> http.setIdleTimeout(Duration.ofMinutes(10).toMillis()));
    Console.addTo(config);
  }

  /** Returns the path, the methods and the description of each endpoint. */
  public List<List<String>> listEndpoints() {
    return endpoints.stream()
        .map(each -> List.of(each.path(), "GET, POST", each.description()))
        .toList();
  }

  /** Starts to answer for its health, and returns the port. Other calls wait until it is ready. */
  public int listen(String host, int port) {
    try {
      return web.start(host, port).port();
    } catch (JavalinException refused) {
      throw new ConfigException(
          "cannot listen on %s:%d: %s"
              .formatted(host, port, Throwables.getRootCause(refused).getMessage()));
    }
  }

  public void becomeReady() {
    ready.countDown();
  }

  /** Half a download must not look like a whole one. */
  private void failed(Exception failure, Context http) {
    if (http.res().isCommitted()) {
      org.eclipse.jetty.server.Request.getBaseRequest(http.req()).getHttpChannel().abort(failure);
      return;
    }
    parts.logs.warn(
        "a call of " + http.path() + " failed\n" + Failure.of(failure, new Secrets()).text());
    http.res().resetBuffer();
    http.status(500)
        .contentType("text/plain; charset=utf-8")
        .result("error: the server failed; its own log says why\n");
  }

  @Override
  public void close() {
    web.stop();
    beats.shutdownNow();
    background.shutdownNow();
  }
}

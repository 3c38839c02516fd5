package dev.weir.server.http;

import static dev.weir.server.http.Parameter.CELLS;
import static dev.weir.server.http.Parameter.CONVERSATION;
import static dev.weir.server.http.Parameter.IN_COPY;
import static dev.weir.server.http.Parameter.JOB_NAME;
import static dev.weir.server.http.Parameter.MODE;
import static dev.weir.server.http.Parameter.NAME;
import static dev.weir.server.http.Parameter.NOW;
import static dev.weir.server.http.Parameter.OUTPUT_SIZE;
import static dev.weir.server.http.Parameter.SQL;
import static dev.weir.server.http.Parameter.TIMEOUT;
import static dev.weir.server.http.Parameter.VARIABLES;

import com.google.common.collect.ImmutableMap;
import dev.weir.engine.Contents;
import dev.weir.engine.Session;
import dev.weir.engine.catalyst.SparkActivity;
import dev.weir.engine.catalyst.stream.StreamStatus;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.RunningStream;
import dev.weir.lang.run.Scope;
import dev.weir.server.work.Hosts;
import dev.weir.server.work.ScriptJob;
import dev.weir.server.work.Scripts;
import dev.weir.server.work.Sessions;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The endpoints of Weir's own clients: the command line and the console. */
record WeirApi(
    Scripts scripts,
    Sessions sessions,
    Supplier<SparkActivity> spark,
    ScheduledExecutorService beats,
    Executor background) {
  private static final long BEAT_MILLIS = 500;
  private static final String EVENTS = "application/x-ndjson";
  private static final int LONGEST_SHOWN_VALUE = 2000;

  List<Endpoint> endpoints() {
    return List.of(
        Endpoint.of(
                "/weir/run",
                "Runs a script, and streams its progress, its columns, every row and its error, one JSON object a line.",
                this::run,
                SQL,
                NAME,
                MODE,
                VARIABLES,
                NOW,
                OUTPUT_SIZE,
                CELLS,
                CONVERSATION,
                JOB_NAME,
                TIMEOUT,
                IN_COPY)
            .giving(EVENTS),
        Endpoint.of("/weir/session", "The owner's tables, variables and functions.", this::session),
        Endpoint.of(
            "/weir/streams",
            "The running streams, with their throughput, watermark and late rows.",
            this::streams));
  }

  private void run(Call call) throws IOException {
    long start = System.nanoTime();
    String mode = call.parameters().choice(MODE, "run", "check", "dryRun");
    long rows = call.parameters().number(OUTPUT_SIZE, -1);
    OptionalInt wanted =
        rows < 0 || rows >= Integer.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of((int) rows);
    boolean asCells = call.parameters().flag(CELLS);
    OutputStream out = call.http().res().getOutputStream();
    Scripts.Accepted accepted = scripts.accept(call.submission());
    ScriptJob job = accepted.job();
    call.http().contentType(EVENTS + "; charset=utf-8").header("X-Accel-Buffering", "no");
    Events events = new Events(out, job, wanted, asCells);
    events.send("job", Map.of("id", job.id()));
    // Only a write shows that the caller has left.
    Future<?> beat =
        beats.scheduleWithFixedDelay(
            () ->
                background.execute(() -> events.sendUnlessBusy("progress", () -> progressOf(job))),
            BEAT_MILLIS,
            BEAT_MILLIS,
            TimeUnit.MILLISECONDS);
    try {
      Scripts.Work work =
          switch (mode) {
            case "check" -> Session::check;
            case "dryRun" -> Session::dryRun;
            default -> (session, request) -> session.run(request, events);
          };
      accepted
          .run(events, work)
          .ifPresentOrElse(
              failure ->
                  events.sendLast(
                      "error",
                      ImmutableMap.of(
                          "text",
                          failure.text(),
                          "diagnostics",
                          failure.mistakes(),
                          "denials",
                          failure.denials())),
              () -> {
                events.noteStreamsLeftRunning();
                events.sendLast(
                    "done", Map.of("ms", Duration.ofNanos(System.nanoTime() - start).toMillis()));
              });
    } finally {
      beat.cancel(false);
    }
  }

  private Map<String, Object> progressOf(ScriptJob job) {
    List<SparkActivity.SparkJob> running = spark.get().runningJobsOf(job.id());
    return ImmutableMap.of(
        "state", job.isRunning() ? "running" : "queued",
        "line", job.line(),
        "activity", job.activity(),
        "tasksDone",
            running.stream()
                .mapToInt(each -> each.numCompletedTasks() + each.numSkippedTasks())
                .sum(),
        "tasks", running.stream().mapToInt(SparkActivity.SparkJob::numTasks).sum());
  }

  private void session(Call call) {
    try (Sessions.Lease lease = sessions.of(call.who())) {
      Contents contents = lease.session().contents();
      call.reply(
          ImmutableMap.of(
              "user",
              call.who().owner(),
              "tables",
              contents.tables(),
              "variables",
              contents.variables().stream()
                  .map(each ->
                      ImmutableMap.of(
                          "name",
                          each.name(),
                          "scope",
                          word(each.scope()),
                          "value",
                          StringUtils.abbreviate(each.value(), LONGEST_SHOWN_VALUE)))
                  .toList(),
              "functions",
              contents.functions().stream()
                  .map(each -> ImmutableMap.of("name", each.name(), "scope", word(each.scope())))
                  .toList()));
    }
  }

  private static String word(Scope scope) {
    return scope.name().toLowerCase(Locale.ROOT);
  }

  private record StreamRow(
      String id,
      String name,
      String owner,
      String statement,
      long startTime,
      double rowsPerSecond,
      @Nullable String watermark,
      long stateKeys,
      long lateRows) {}

  private void streams(Call call) {
    call.reply(sessions.streams(Hosts.visibleTo(call.who())).stream().map(WeirApi::rowOf).toList());
  }

  private static StreamRow rowOf(RunningStream stream) {
    Job job = stream.job();
    StreamStatus status = stream.run().status();
    return new StreamRow(
        job.id(),
        job.name(),
        job.owner(),
        job.content(),
        job.started().toEpochMilli(),
        Double.isFinite(status.rowsPerSecond()) ? status.rowsPerSecond() : 0,
        status.watermark().map(Instant::toString).orElse(null),
        status.stateKeys(),
        status.lateRows());
  }
}

package dev.weir.server.http;

import dev.weir.engine.catalyst.stream.StreamStatus;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.RunningStream;
import dev.weir.server.access.Refusal;
import dev.weir.server.access.Users;
import dev.weir.server.config.Grants;
import dev.weir.server.work.JobQueue;
import dev.weir.server.work.Scripts;
import dev.weir.server.work.Sessions;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** What Prometheus reads. */
public final class Metrics implements Scripts.Outcomes {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Histogram scripts =
      Histogram.builder()
          .name("weir_script_duration_seconds")
          .help("Scripts that have ended, with their time in the queue.")
          .labelNames("outcome")
          .classicOnly()
          .classicUpperBounds(0.01, 0.1, 1, 10, 60, 600, 3600)
          .withoutExemplars()
          .register(registry);
  private final Counter calls =
      Counter.builder()
          .name("weir_http_requests_total")
          .help("Calls of the HTTP API.")
          .labelNames("path", "status")
          .withoutExemplars()
          .register(registry);

  public Metrics(JobQueue queue, Sessions sessions) {
    JvmMetrics.builder().register(registry);
    gauge("weir_scripts_running", "Scripts that are running.", queue::runningCount);
    gauge("weir_scripts_queued", "Scripts that wait for their turn.", queue::waitingCount);
    gauge("weir_sessions", "Open sessions.", sessions::count);
    ofStreams(
        sessions,
        "weir_stream_rows_per_second",
        "The rate of a stream's latest batch.",
        status -> Optional.of(status.rowsPerSecond()));
    ofStreams(
        sessions,
        "weir_stream_late_rows",
        "The rows that this run of a stream has dropped as late.",
        status -> Optional.of(status.lateRows()));
    ofStreams(
        sessions,
        "weir_stream_state_keys",
        "The groups that a stream holds.",
        status -> Optional.of(status.stateKeys()));
    ofStreams(
        sessions,
        "weir_stream_watermark_seconds",
        "A stream's watermark, since 1970.",
        status -> status.watermark().map(Instant::getEpochSecond));
  }

  private void gauge(String name, String help, IntSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(gauge -> gauge.call(value.getAsInt()))
        .register(registry);
  }

  private void ofStreams(
      Sessions sessions,
      String name,
      String help,
      Function<StreamStatus, Optional<? extends Number>> value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("owner", "stream", "id")
        .callback(gauge -> {
          for (RunningStream stream : sessions.streams(owner -> true)) {
            Job job = stream.job();
            value
                .apply(stream.run().status())
                .ifPresent(now -> gauge.call(now.doubleValue(), job.owner(), job.name(), job.id()));
          }
        })
        .register(registry);
  }

  @Override
  public void add(String outcome, Duration took) {
    scripts.labelValues(outcome).observe(took.toNanos() / 1e9);
  }

  void count(String path, int status) {
    calls.labelValues(path, String.valueOf(status)).inc();
  }

  Endpoint endpoint(Users users) {
    return Endpoint.of(
            "/metrics",
            "Metrics for Prometheus. They need the right to monitor.",
            call -> {
              if (!users.may(call.who(), Grants.Power.MONITOR)) {
                throw Refusal.forbidden(
                    "user '%s' may not monitor the server".formatted(call.who().owner()));
              }
              ByteArrayOutputStream text = new ByteArrayOutputStream();
              PrometheusTextFormatWriter.create().write(text, registry.scrape());
              call.http()
                  .contentType(PrometheusTextFormatWriter.CONTENT_TYPE)
                  .result(text.toByteArray());
            })
        .giving("text/plain");
  }
}

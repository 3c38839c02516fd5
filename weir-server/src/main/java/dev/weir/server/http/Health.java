package dev.weir.server.http;

import com.google.common.collect.ImmutableMap;
import dev.weir.engine.catalyst.SparkActivity;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** The probes of a load balancer. They need no token, and answer while the server starts. */
record Health(CountDownLatch ready, Supplier<SparkActivity> spark) {
  private static final String LIVENESS = "/health/liveness";
  private static final String READINESS = "/health/readiness";

  static final Map<String, String> DESCRIPTIONS =
      Map.of(
          LIVENESS,
          "Whether Spark has not stopped.",
          READINESS,
          "Whether the server has finished starting.");

  void addTo(Javalin web) {
    web.get(LIVENESS, this::liveness)
        .post(LIVENESS, this::liveness)
        .get(READINESS, this::readiness)
        .post(READINESS, this::readiness);
  }

  private void liveness(Context http) {
    boolean isUp = ready.getCount() > 0 || spark.get().isAlive();
    answer(http.status(isUp ? 200 : 500), "livenessProbe", isUp ? "UP" : "DOWN");
  }

  private void readiness(Context http) {
    boolean serves = ready.getCount() == 0 && spark.get().isAlive();
    answer(
        http.status(serves ? 200 : 503),
        "readinessProbe",
        serves ? "IN_SERVICE" : "OUT_OF_SERVICE");
  }

  private static void answer(Context http, String probe, String status) {
    http.contentType("application/json")
        .result(
            Call.json(
                ImmutableMap.of(
                    "status", status, "components", Map.of(probe, Map.of("status", status)))));
  }
}

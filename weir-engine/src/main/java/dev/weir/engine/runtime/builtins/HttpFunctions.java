package dev.weir.engine.runtime.builtins;

import dev.weir.engine.runtime.http.Answer;
import dev.weir.engine.runtime.http.Http;
import dev.weir.engine.runtime.http.Request;
import dev.weir.engine.runtime.http.Urls;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** A request to a web server from each row. */
public final class HttpFunctions {
  /** The setting of a dry run's session. Spark hands it to the tasks because of its prefix. */
  public static final String DRY_RUN = "spark.weir.dryRun";

  public static final String NOT_IN_DRY_RUN = "a dry run sends only GET requests";

  private static final Set<String> SETTINGS =
      Set.of("connect-timeout", "socket-timeout", "retry", "retry.interval", "request.interval");

  private HttpFunctions() {}

  @SqlFunction(
      call = "rest_request(url, method, params, headers, config)",
      gives = "the bytes that a web server answers with; any status but 2xx is an error",
      deterministic = false)
  public static byte[] request(
      String url,
      String method,
      Map<String, String> parameters,
      Map<String, String> headers,
      Map<String, String> config)
      throws IOException, InterruptedException {
    Map<String, String> settings = new HashMap<>();
    config.forEach((key, value) -> settings.put(key.replaceFirst("^config\\.", ""), value));
    for (String key : settings.keySet()) {
      Inputs.require(
          SETTINGS.contains(key), "config takes %s, not '%s'", new TreeSet<>(SETTINGS), key);
    }
    Map<String, String> form = new TreeMap<>(parameters);
    String body = Request.isJson(headers) ? form.remove("body") : null;
    Request request = new Request(method, Urls.parse(url), headers, form, body, List.of());
    Inputs.require(
        request.method().equals("GET") || !SQLConf.get().contains(DRY_RUN), "%s", NOT_IN_DRY_RUN);
    Http.Retries retries =
        new Http.Retries(
            Integer.parseInt(settings.getOrDefault("retry", "3")),
            time(settings, "retry.interval", "1s"));
    Thread.sleep(time(settings, "request.interval", "10ms").toMillis());
    try (Http http =
        new Http(time(settings, "connect-timeout", "0s"), time(settings, "socket-timeout", "0s"))) {
      Answer answer = http.send(request, retries);
      Inputs.require(answer.isSuccess(), "%s", answer.failureOf(request));
      return answer.content();
    }
  }

  private static Duration time(Map<String, String> settings, String key, String usual) {
    return Duration.ofMillis(JavaUtils.timeStringAsMs(settings.getOrDefault(key, usual)));
  }
}

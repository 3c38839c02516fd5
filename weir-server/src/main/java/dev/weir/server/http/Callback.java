package dev.weir.server.http;

import dev.weir.engine.runtime.http.Urls;
import dev.weir.server.access.Forms;
import dev.weir.server.access.Refusal;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Where the outcome of an asynchronous run is posted. */
record Callback(String url, Map<String, String> headers, long retries) {
  /** A client that is restarting would otherwise never hear, whatever it asked for. */
  private static final int RETRIES_WITHOUT_CONNECTION = 5;

  private static final int MOST_RETRIES = 100;
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  static Callback of(Call call) {
    Parameters given = call.parameters();
    String url =
        given
            .find(Parameter.CALLBACK)
            .orElseThrow(() -> Refusal.badRequest("async=true needs the parameter callback"));
    Map<String, String> headers = given.object(Parameter.CALLBACK_HEADER);
    try {
      headers.forEach(HttpRequest.newBuilder()::header);
    } catch (IllegalArgumentException malformed) {
      throw Refusal.badRequest("callbackHeader holds a header that cannot be sent");
    }
    return new Callback(
        call.authorizedUrl("callback", url),
        headers,
        Math.min(given.number(Parameter.MAX_RETRIES, 0), MOST_RETRIES));
  }

  /** Every try carries the true outcome. Returns why it could not be delivered, if so. */
  Optional<String> deliver(Map<String, String> outcome) throws InterruptedException {
    for (int tried = 0; ; tried++) {
      try {
        Forms.post(url, headers, outcome);
        return Optional.empty();
      } catch (IOException failure) {
        if (tried
            >= (failure instanceof Forms.RejectedException
                ? retries
                : Math.max(retries, RETRIES_WITHOUT_CONNECTION))) {
          return Optional.of(
              "the outcome could not be posted to %s: %s"
                  .formatted(Urls.shown(Urls.parse(url)), failure.getMessage()));
        }
      }
      Thread.sleep(Math.min(250L << Math.min(tried, 10), LONGEST_PAUSE.toMillis()));
    }
  }
}

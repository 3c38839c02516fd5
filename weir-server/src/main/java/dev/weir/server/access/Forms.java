package dev.weir.server.access;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.http.Urls;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** Posts forms to other servers. */
public final class Forms {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The server was reached, and did not answer with 200. */
  public static final class RejectedException extends IOException {
    RejectedException(int status) {
      super("it answered with status " + status);
    }
  }

  /** Made on first use, since it starts a thread and loads the trust store. */
  private static final Supplier<HttpClient> CLIENT =
      Suppliers.memoize(() ->
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(PATIENCE)
              .build());

  private Forms() {}

  /** Returns the answer's body. It follows no redirect, since only this server was authorized. */
  public static String post(String url, Map<String, String> headers, Map<String, String> fields)
      throws IOException {
    String form =
        fields.entrySet().stream()
            .map(field -> Urls.encode(field.getKey()) + "=" + Urls.encode(field.getValue()))
            .collect(joining("&"));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(Urls.parse(url))
            .timeout(PATIENCE)
            .POST(HttpRequest.BodyPublishers.ofString(form));
    headers.forEach(request::header);
    request.setHeader("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8");
    try {
      HttpResponse<String> answer =
          CLIENT.get().send(request.build(), HttpResponse.BodyHandlers.ofString());
      if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
        throw new RejectedException(answer.statusCode());
      }
      return answer.body();
    } catch (ConnectException refused) {
      throw new IOException("there is no connection to it", refused);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the server is stopping");
    }
  }
}

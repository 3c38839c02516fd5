package dev.weir.engine.runtime.http;

import com.google.common.io.Closer;
import com.google.common.primitives.Ints;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.Timeout;

/** Sends requests, and sends one again only where that can do no harm. */
public final class Http implements Closeable {
  private static final int MOST_MEBIBYTES = 512;
  private static final int LONGEST_RETRY_AFTER_SECONDS = 120;

  /** How often a request is tried in all, and the pause between two tries. */
  public record Retries(int attempts, Duration pause) {}

  private final CloseableHttpClient client;
  private Duration askedToWait = Duration.ZERO;

  /** A timeout of zero waits for ever. */
  public Http(Duration connectTimeout, Duration readTimeout) {
    ConnectionConfig timeouts =
        ConnectionConfig.custom()
            .setConnectTimeout(Timeout.of(connectTimeout))
            .setSocketTimeout(Timeout.of(readTimeout))
            .build();
    client =
        HttpClients.custom()
            .useSystemProperties()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .useSystemProperties()
                    .setDefaultConnectionConfig(timeouts)
                    .build())
            .disableAutomaticRetries()
            .setRedirectStrategy(new WithinServer())
            .build();
  }

  /** Another server was not authorized, and would be sent this one's tokens. */
  private static final class WithinServer extends DefaultRedirectStrategy {
    @Override
    public boolean isRedirectAllowed(
        HttpHost from, HttpHost to, HttpRequest request, HttpContext context) {
      return from.equals(to);
    }
  }

  public Answer send(Request request, Retries retries) throws InterruptedException {
    Optional<Answer> refusal = request.refusal();
    if (refusal.isPresent()) {
      return refusal.get();
    }
    Answer answer = sendOnce(request);
    for (int tried = 1;
        tried < retries.attempts() && request.isIdempotent() && !answer.isSuccess();
        tried++) {
      Thread.sleep(Math.max(retries.pause().toMillis(), askedToWait.toMillis()));
      answer = sendOnce(request);
    }
    return answer;
  }

  private Answer sendOnce(Request request) {
    askedToWait = Duration.ZERO;
    try (Closer opened = Closer.create()) {
      return client.execute(request.build(opened), this::read);
    } catch (IOException failure) {
      return Answer.none(failure);
    }
  }

  private Answer read(ClassicHttpResponse response) throws IOException {
    Header retryAfter = response.getFirstHeader("Retry-After");
    Integer seconds = retryAfter == null ? null : Ints.tryParse(retryAfter.getValue());
    if (seconds != null) {
      askedToWait = Duration.ofSeconds(Math.min(seconds, LONGEST_RETRY_AFTER_SECONDS));
    }
    if (response.getEntity() == null) {
      return new Answer(response.getCode(), new byte[0]);
    }
    InputStream content = response.getEntity().getContent();
    byte[] bytes = content.readNBytes(MOST_MEBIBYTES << 20);
    if (content.read() >= 0) {
      throw new IOException("the answer is over the limit of " + MOST_MEBIBYTES + " MiB");
    }
    return new Answer(response.getCode(), bytes);
  }

  @Override
  public void close() throws IOException {
    client.close();
  }
}

package dev.weir.engine.runtime.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.commons.lang3.StringUtils;

/** What came of a request. Without an answer from the server, the content says why. */
public final class Answer {
  private static final int NO_CONNECTION = 0;

  private final int status;
  private final byte[] content;

  Answer(int status, byte[] content) {
    this.status = status;
    this.content = content;
  }

  static Answer refusal(int status, String reason) {
    return new Answer(status, reason.getBytes(UTF_8));
  }

  static Answer none(IOException failure) {
    return refusal(NO_CONNECTION, failure.getClass().getSimpleName() + ": " + failure.getMessage());
  }

  public int status() {
    return status;
  }

  public byte[] content() {
    return content;
  }

  public boolean isSuccess() {
    return status / 100 == 2;
  }

  public String failureOf(Request request) {
    String start = new String(content, 0, Math.min(content.length, 1000), UTF_8);
    return "%s %s failed%s: %s"
        .formatted(
            request.method(),
            Urls.shown(request.url()),
            status == NO_CONNECTION ? "" : " with status " + status,
            StringUtils.defaultIfEmpty(
                StringUtils.abbreviate(StringUtils.normalizeSpace(start), 200), "no content"));
  }
}

package dev.weir.server.http;

import java.io.IOException;
import java.util.List;

/**
 * One path of the HTTP API. It takes GET and POST.
 *
 * @param gives the media type of its reply
 */
record Endpoint(
    String path, String description, String gives, List<Parameter> parameters, Handler handler) {
  /** Answers a call. */
  @FunctionalInterface
  interface Handler {
    void answer(Call call) throws IOException;
  }

  static Endpoint of(String path, String description, Handler handler, Parameter... parameters) {
    return new Endpoint(path, description, "application/json", List.of(parameters), handler);
  }

  Endpoint giving(String mediaType) {
    return new Endpoint(path, description, mediaType, parameters, handler);
  }
}

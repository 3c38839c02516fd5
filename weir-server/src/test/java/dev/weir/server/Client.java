package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Calls the test server as one user. */
public record Client(String name, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A reply. */
  public record Reply(int status, String body, HttpHeaders headers) {
    public JsonNode json() {
      return parse(body);
    }
  }

  Client(String token) {
    this("admin", token);
  }

  public static JsonNode parse(String json) {
    try {
      return new ObjectMapper().readTree(json);
    } catch (IOException malformed) {
      throw new AssertionError("not JSON: " + json, malformed);
    }
  }

  public Path home() {
    return TestServer.FOLDER.resolve("state/homes/" + name);
  }

  /** Takes names and values in turn. */
  public static String form(String... fields) {
    return IntStream.range(0, fields.length / 2)
        .mapToObj(pair -> fields[2 * pair] + "=" + URLEncoder.encode(fields[2 * pair + 1], UTF_8))
        .collect(joining("&"));
  }

  public HttpRequest.Builder request(String path, String... fields) {
    return HttpRequest.newBuilder(URI.create(TestServer.URL + path))
        .timeout(Duration.ofMinutes(2))
        .header("Authorization", "Bearer " + token)
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(form(fields)));
  }

  public static <T> HttpResponse<T> send(
      HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    return HTTP.sendAsync(request.build(), body).join();
  }

  public static Reply send(HttpRequest.Builder request) {
    HttpResponse<String> response = send(request, HttpResponse.BodyHandlers.ofString());
    return new Reply(response.statusCode(), response.body(), response.headers());
  }

  public Reply post(String path, String... fields) {
    return send(request(path, fields));
  }

  public Reply run(String script, String... fields) {
    return post(
        "/run/script", ObjectArrays.concat(new String[] {"sql", script}, fields, String.class));
  }

  public CompletableFuture<Reply> start(String script, String... fields) {
    return CompletableFuture.supplyAsync(
        () -> run(script, fields), work -> new Thread(work).start());
  }

  /** Returns the body of a script that must succeed. */
  public String rows(String script, String... fields) {
    Reply reply = run(script, fields);
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return reply.body();
  }

  /** Returns the message of a script that must fail. */
  public String error(String script, String... fields) {
    Reply reply = run(script, fields);
    assertThat(reply.status()).as(reply.body()).isEqualTo(500);
    return reply.body();
  }

  /** Returns the denials of a script that must be denied. */
  public List<String> denials(String script, String... fields) {
    Reply reply = run(script, fields);
    assertThat(reply.status()).as(script + "\n" + reply.body()).isEqualTo(403);
    return reply.json().path("denials").valueStream().map(JsonNode::asText).toList();
  }

  /** Polls until the assertions hold. */
  public static void eventually(Runnable assertions) {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (true) {
      try {
        assertions.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() > deadline) {
          throw notYet;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      }
    }
  }
}

package dev.weir.cli;

import static dev.weir.cli.PlainJson.field;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.completion.Suggestion;
import dev.weir.engine.script.Progress;
import dev.weir.lang.results.Column;
import dev.weir.lang.results.ResultSink;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Sends scripts to a server. It loads nothing of the engine, so that it starts quickly. */
final class ServerClient {
  private static final int CONNECT_MILLIS = 10_000;

  /** A working server says something twice a second. */
  private static final int SILENCE_MILLIS = 300_000;

  private static final String ROW = "{\"row\":";

  private final URI server;
  private final Map<String, String> common;

  /** The parameters go with every call. */
  ServerClient(URI server, Map<String, String> common) {
    this.server = server;
    this.common = common;
  }

  /** Returns the error as it is to be printed, if the script failed. */
  Optional<String> run(
      Map<String, String> parameters, ResultSink sink, Progress listener, Consumer<String> jobId) {
    Map<String, String> all = new HashMap<>(parameters);
    sink.mostRows().ifPresent(rows -> all.put("outputSize", Integer.toString(rows)));
    try (BufferedReader events =
        new BufferedReader(new InputStreamReader(post("weir/run", all), UTF_8), 1 << 16)) {
      for (String line = next(events); ; line = next(events)) {
        if (line.startsWith(ROW) && line.endsWith("}}")) {
          sink.row(line.substring(ROW.length(), line.length() - 1));
          continue;
        }
        Map.Entry<?, ?> event = ((Map<?, ?>) PlainJson.parse(line)).entrySet().iterator().next();
        Object value = event.getValue();
        switch (String.valueOf(event.getKey())) {
          case "job" -> jobId.accept(field(value, "id"));
          case "timing" ->
              listener.statementEnded(
                  Integer.parseInt(field(value, "line")),
                  Duration.ofMillis(Long.parseLong(field(value, "ms"))));
          case "notice" ->
              listener.notice(Integer.parseInt(field(value, "line")), field(value, "message"));
          case "columns" ->
              sink.start(
                  ((List<?>) value)
                      .stream()
                          .map(column -> new Column(field(column, "name"), field(column, "type")))
                          .toList());
          case "end" -> sink.end();
          case "error" -> {
            return Optional.of(field(value, "text"));
          }
          case "done" -> {
            return Optional.empty();
          }
          default -> {}
        }
      }
    } catch (IOException failure) {
      return Optional.of("error: " + failure.getMessage() + "\n");
    }
  }

  private String next(BufferedReader events) throws IOException {
    try {
      return Optional.ofNullable(events.readLine()).orElseThrow(EOFException::new);
    } catch (IOException broken) {
      throw new IOException(
          "the connection to " + server + " broke before the script ended", broken);
    }
  }

  void kill(String job) {
    try {
      post("killjob", Map.of("groupId", job)).close();
    } catch (IOException unreachable) {
      // The call that runs the script fails in the same way, and says so.
    }
  }

  List<Suggestion> complete(String script, int cursor) {
    try (InputStream words =
        post("weir/complete", Map.of("sql", script, "cursor", Integer.toString(cursor)))) {
      return ((List<?>) PlainJson.parse(new String(words.readAllBytes(), UTF_8)))
          .stream().map(word -> new Suggestion(field(word, "word"), field(word, "kind"))).toList();
    } catch (IOException unreachable) {
      return List.of();
    }
  }

  private InputStream post(String path, Map<String, String> parameters) throws IOException {
    Map<String, String> all = new HashMap<>(common);
    all.putAll(parameters);
    byte[] body = PlainJson.write(all).getBytes(UTF_8);
    String token = token();
    HttpURLConnection http = (HttpURLConnection) server.resolve(path).toURL().openConnection();
    // The token is for this server alone, and a script must never be sent twice.
    http.setInstanceFollowRedirects(false);
    System.setProperty("sun.net.http.retryPost", "false");
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout(SILENCE_MILLIS);
    http.setRequestProperty("Authorization", "Bearer " + token);
    http.setRequestProperty("Content-Type", "application/json");
    http.setDoOutput(true);
    int status;
    try (OutputStream out = http.getOutputStream()) {
      out.write(body);
      status = http.getResponseCode();
    } catch (IOException unreachable) {
      throw new IOException(
          "cannot reach %s: %s"
              .formatted(
                  server,
                  unreachable instanceof UnknownHostException
                      ? "unknown host"
                      : unreachable.getMessage()),
          unreachable);
    }
    String type = String.valueOf(http.getContentType());
    if (status == HttpURLConnection.HTTP_OK && type.contains("json")) {
      return http.getInputStream();
    }
    InputStream refusal = http.getErrorStream();
    throw new IOException(
        refusal != null && type.contains("json")
            ? field(PlainJson.parse(new String(refusal.readAllBytes(), UTF_8)), "msg")
            : "%s answered with status %d, and not as Weir does".formatted(server, status));
  }

  /** The token that {@code serve} has stored goes to no other machine. */
  private String token() throws IOException {
    Optional<String> token = UserFiles.givenToken();
    if (token.isEmpty() && server.getHost().matches("localhost|127\\.0\\.0\\.1|\\[::1]")) {
      token = UserFiles.storedToken(server.getPort());
    }
    return token.orElseThrow(() ->
        new IOException("there is no token for " + server + "; set " + UserFiles.TOKEN_VARIABLE));
  }
}

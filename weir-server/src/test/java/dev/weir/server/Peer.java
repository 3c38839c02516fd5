package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * A web server that stands for a notebook: it records what it is sent, and answers as it is told.
 */
final class Peer implements AutoCloseable {
  record Received(String path, Map<String, String> fields, Headers headers) {}

  /** Each character of the body is one byte. */
  record Answer(int status, String body) {
    static Answer ok(String body) {
      return new Answer(200, body);
    }
  }

  final List<Received> received = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  Peer(Function<Received, Answer> answers) throws IOException {
    this(0, answers);
  }

  Peer(int port, Function<Received, Answer> answers) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext(
        "/",
        exchange -> {
          String form =
              Strings.nullToEmpty(exchange.getRequestURI().getRawQuery())
                  + "&"
                  + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          Map<String, String> fields =
              Splitter.on('&').omitEmptyStrings().withKeyValueSeparator('=').split(form);
          Received call =
              new Received(
                  exchange.getRequestURI().getPath(),
                  Maps.transformValues(fields, value -> URLDecoder.decode(value, UTF_8)),
                  exchange.getRequestHeaders());
          Answer answer = answers.apply(call);
          received.add(call);
          exchange.sendResponseHeaders(
              answer.status, answer.body.isEmpty() ? -1 : answer.body.length());
          exchange.getResponseBody().write(answer.body.getBytes(StandardCharsets.ISO_8859_1));
          exchange.close();
        });
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  String url() {
    return "http://127.0.0.1:" + port();
  }

  /** Waits for the call with this number, counted from 0. */
  Received call(int index) {
    Client.eventually(() -> assertThat(received).hasSizeGreaterThan(index));
    return received.get(index);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

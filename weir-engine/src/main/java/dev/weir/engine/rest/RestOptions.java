package dev.weir.engine.rest;

import dev.weir.engine.core.Durations;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.http.Answer;
import dev.weir.engine.runtime.http.Http;
import dev.weir.engine.runtime.http.Request;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options that loading from a web server and saving to one share. */
record RestOptions(Invocation invocation) {
  private static final String HEADER = "header.";
  private static final String FORM = "form.";
  private static final Pattern EXPRESSION = Pattern.compile(":\\{(.*?)}", Pattern.DOTALL);

  private static final Option<Rendered> METHOD =
      Option.text("config.method", "get (the default), post or put.");
  private static final Option<Rendered> BODY =
      Option.text("body", "The JSON to send, where header.content-type is application/json.");
  private static final Option<Duration> CONNECT_TIMEOUT =
      Durations.option(
          "config.connect-timeout", "How long to wait for a connection; no limit by default.");
  private static final Option<Duration> READ_TIMEOUT =
      Durations.option(
          "config.socket-timeout", "How long the server may be silent; no limit by default.");
  static final Option<Integer> ATTEMPTS =
      Option.count(
          "config.retry",
          "How often a GET or PUT is tried in all; 3 by default. A POST is sent once.",
          0);
  private static final Option<Duration> PAUSE =
      Durations.option("config.retry.interval", "The pause between two tries; 1s by default.");
  private static final Option<Boolean> DEBUG =
      Option.flag("config.debug", "Whether to report each request and its status.");

  static final OptionSet ALL =
      OptionSet.of(METHOD, BODY, CONNECT_TIMEOUT, READ_TIMEOUT, ATTEMPTS, PAUSE, DEBUG)
          .handingOn(List::of, HEADER, FORM);

  Request request() {
    Options given = invocation.options();
    Map<String, String> headers = new LinkedHashMap<>();
    Map<String, String> form = new LinkedHashMap<>();
    for (String key : given.asText().keySet()) {
      Rendered value = invocation.required(Option.text(key, ""));
      if (key.startsWith(HEADER)) {
        headers.put(key.substring(HEADER.length()), value.text().strip());
      } else if (key.startsWith(FORM)) {
        form.put(key.substring(FORM.length()), evaluated(value));
      }
    }
    Optional<Rendered> body = given.find(BODY);
    if (body.isPresent()
        && !Request.isJson(headers)
        && headers.keySet().stream().noneMatch("content-type"::equalsIgnoreCase)) {
      throw new ScriptException(
          body.get().position(),
          "a body is sent only as JSON",
          "add `header.content-type`=\"application/json\", or send form.NAME fields");
    }
    try {
      return new Request(
          given.find(METHOD).map(Rendered::text).orElse("get"),
          Urls.parse(invocation.path().text()),
          headers,
          form,
          body.map(Rendered::text).orElse(null),
          List.of());
    } catch (IllegalArgumentException unusable) {
      throw new ScriptException(
          invocation.path().position(), String.valueOf(unusable.getMessage()));
    }
  }

  /** In JSON, a colon and a brace follow a quote, and start no expression. */
  private String evaluated(Rendered field) {
    return EXPRESSION
        .matcher(field.text())
        .replaceAll(found ->
            Matcher.quoteReplacement(
                field.text().substring(0, found.start()).stripTrailing().endsWith("\"")
                    ? found.group()
                    : invocation
                        .caller()
                        .turn()
                        .valueOf(field.part(found.start(1), found.end(1)))
                        .orElse("")));
  }

  Http open() {
    return new Http(
        invocation.options().find(CONNECT_TIMEOUT).orElse(Duration.ZERO),
        invocation.options().find(READ_TIMEOUT).orElse(Duration.ZERO));
  }

  /** Sends a request as often as the given option allows. */
  Answer send(Http http, Request request, Option<Integer> attempts) throws IOException {
    Options given = invocation.options();
    try {
      Answer answer =
          http.send(
              request,
              new Http.Retries(
                  given.find(attempts).or(() -> given.find(ATTEMPTS)).orElse(3),
                  given.find(PAUSE).orElse(Duration.ofSeconds(1))));
      if (given.find(DEBUG).orElse(false)) {
        invocation
            .caller()
            .notice(
                "%s %s: status %d, %d bytes"
                    .formatted(
                        request.method(),
                        Urls.shown(request.url()),
                        answer.status(),
                        answer.content().length));
      }
      return answer;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the request was cancelled");
    }
  }
}

package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.weir.engine.access.Access;
import dev.weir.engine.access.Guard;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.text.Source;
import dev.weir.server.access.Identity;
import dev.weir.server.access.Refusal;
import dev.weir.server.work.Failure;
import dev.weir.server.work.Submission;
import io.javalin.http.Context;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.util.Map;
import java.util.Optional;

/** A call whose token has been accepted. */
record Call(Context http, Parameters parameters, Identity who, Guard guard) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int LONGEST_NAME = 1000;

  static String json(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  void reply(Object value) {
    replyWithJson(json(value));
  }

  void replyWithJson(String json) {
    http.contentType("application/json; charset=utf-8").result(json.getBytes(UTF_8));
  }

  /** The server makes this request for the caller, who must therefore be allowed to make it. */
  String authorizedUrl(String parameter, String url) {
    try {
      Access call = new Access(Access.Kind.CALL_URL, Urls.shown(Urls.parse(url)));
      if (!who.hasAdministratorsToken() && !guard.allows(call)) {
        throw Refusal.forbidden(
            "user '%s' may not %s, which %s names".formatted(who.owner(), call, parameter));
      }
      return url;
    } catch (IllegalArgumentException malformed) {
      throw Refusal.badRequest(parameter + ": " + malformed.getMessage());
    }
  }

  Submission submission() {
    return submission(parameters.required(Parameter.SQL), parameters.object(Parameter.VARIABLES));
  }

  Submission submission(String script, Map<String, String> variables) {
    Map<String, String> client = parameters.startingWith("context.");
    if (!who.hasAdministratorsToken()) {
      Maps.filterKeys(client, name -> name.matches(".*(fetch|fileserver)_url__"))
          .forEach(this::authorizedUrl);
      if (!parameters.object(Parameter.HOMES).isEmpty()) {
        throw Refusal.forbidden("only the administrator's token may choose a home");
      }
    }
    return new Submission(
        who,
        new Source(name(Parameter.NAME).orElse("script"), script),
        name(Parameter.JOB_NAME).or(() -> name(Parameter.NAME)).orElse(""),
        parameters.choice(Parameter.JOB_TYPE, "script", "sql", "stream"),
        parameters.number(Parameter.TIMEOUT, -1),
        variables,
        parameters.find(Parameter.NOW).map(Call::clock),
        name(Parameter.CONVERSATION),
        parameters.flag(Parameter.IN_COPY),
        !parameters.flag(Parameter.SKIP_INCLUDE),
        client,
        parameters.object(Parameter.HOMES));
  }

  private Optional<String> name(Parameter parameter) {
    Optional<String> name = parameters.find(parameter);
    if (name.filter(text -> text.length() > LONGEST_NAME).isPresent()) {
      throw Refusal.badRequest(
          parameter.key + " is longer than the limit of " + LONGEST_NAME + " characters");
    }
    return name;
  }

  private static ScriptClock clock(String time) {
    try {
      return ScriptClock.parse(time);
    } catch (DateTimeException malformed) {
      throw Refusal.badRequest("now takes a time such as 2025-03-31 or 2025-03-31T08:30");
    }
  }

  /** Answers as Byzer does: a failed script's message is plain text. */
  void fail(Failure failure, String text) {
    if (failure.refusal().isPresent()) {
      throw failure.refusal().get();
    }
    if (failure.denials().isEmpty()) {
      http.status(500).contentType("text/plain; charset=utf-8").result(text.getBytes(UTF_8));
    } else {
      http.status(403);
      reply(ImmutableMap.of("msg", text, "denials", failure.denials()));
    }
  }
}

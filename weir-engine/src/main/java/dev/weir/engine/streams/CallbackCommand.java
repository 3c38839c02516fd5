package dev.weir.engine.streams;

import com.google.common.base.Splitter;
import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Command;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.StreamListener;
import dev.weir.engine.runtime.http.Answer;
import dev.weir.engine.runtime.http.Http;
import dev.weir.engine.runtime.http.Request;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** {@code !callback}. */
public final class CallbackCommand implements Command {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final List<String> EVENTS = List.of("started", "progress", "terminated");

  @Override
  public String name() {
    return "callback";
  }

  @Override
  public String usage() {
    return "get|post URL when \"started,progress,terminated\"";
  }

  @Override
  public String description() {
    return "Tells a web server of these events of the next stream that the script starts.";
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.size() != 4
        || !arguments.get(0).text().matches("(?i)get|post")
        || !arguments.get(2).text().equalsIgnoreCase("when")) {
      return Optional.empty();
    }
    URI url =
        Option.parsed("URL", "", "an address that starts with http:// or https://", Urls::parse)
            .parser()
            .apply(arguments.get(1));
    List<String> events =
        Splitter.on(',')
            .trimResults()
            .splitToList(arguments.get(3).text().toLowerCase(Locale.ROOT));
    for (String event : events) {
      if (!EVENTS.contains(event)) {
        throw new ScriptException(
            arguments.get(3).position(), Suggestions.unknownChoice("event", event, EVENTS));
      }
    }
    Request request =
        new Request(arguments.get(0).text(), url, Map.of(), Map.of(), null, List.of());
    StreamListener listener =
        (stream, event, json) -> {
          if (events.contains(event)) {
            send(
                request.at(
                    url, Map.of("streamName", stream, "eventName", event, "jsonContent", json)),
                caller);
          }
        };
    return Optional.of(
        Step.of(
                workspace -> {
                  caller.listenersOfNextStream().add(listener);
                  return Optional.empty();
                })
            .needing(Access.Kind.CALL_URL, Urls.shown(url)));
  }

  /** A server that is down is no reason to stop the stream. */
  private static void send(Request request, Caller caller) {
    try (Http http = new Http(PATIENCE, PATIENCE)) {
      Answer answer = http.send(request, new Http.Retries(1, Duration.ZERO));
      if (!answer.isSuccess()) {
        caller.notice("a callback was not delivered: " + answer.failureOf(request));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.weir.engine.rest;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Durations;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.http.Answer;
import dev.weir.engine.runtime.http.Http;
import dev.weir.engine.runtime.http.Request;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code load Rest}. */
public final class RestSource implements DataSource {
  private static final Option<Integer> LIMIT =
      Option.count("config.page.limit", "The most pages to fetch; 1 by default.", 1);
  private static final Option<Duration> INTERVAL =
      Durations.option("config.page.interval", "The pause between two pages; 10ms by default.");
  private static final Option<Integer> ATTEMPTS =
      Option.count("config.page.retry", "How often a page is tried in all; 3 by default.", 0);
  private static final Option<Boolean> FIRST_ONLY =
      Option.flag(
          "config.page.skip-params",
          "Whether only the first page of a GET gets the form's fields.");
  private static final Option<Boolean> SKIPS =
      Option.choice(
          "config.page.error.strategy",
          "A page that fails stops the script (abort, the default), or ends the table (skip).",
          Map.of("abort", false, "skip", true));

  @Override
  public String name() {
    return "Rest";
  }

  @Override
  public String description() {
    return "What the URL in the path answers: one row of content and status for each page.";
  }

  @Override
  public OptionSet options() {
    return RestOptions.ALL
        .and(Paging.OPTIONS.toArray(Option<?>[]::new))
        .and(LIMIT, INTERVAL, ATTEMPTS, FIRST_ONLY, SKIPS);
  }

  @Override
  public Step load(Invocation invocation) {
    RestOptions rest = new RestOptions(invocation);
    Request request = rest.request();
    Optional<Paging> paging =
        Paging.OPTIONS.stream().anyMatch(option -> invocation.options().find(option).isPresent())
            ? Optional.of(new Paging(invocation, request.url()))
            : Optional.empty();
    Step step =
        Step.of(
                workspace -> {
                  try (Http http = rest.open()) {
                    return table(
                        workspace,
                        paging.isPresent()
                            ? pages(rest, http, request, paging.get())
                            : List.of(only(rest, http, request)));
                  }
                })
            .needing(Access.Kind.CALL_URL, Urls.shown(request.url()));
    if (paging.isPresent()) {
      step = step.needing(Access.Kind.CALL_URL, paging.get().origin());
    }
    return request.method().equals("GET")
        ? step
        : step.rehearsedBy(workspace -> table(workspace, List.of()));
  }

  private static Answer only(RestOptions rest, Http http, Request request) throws IOException {
    Answer answer = rest.send(http, request, RestOptions.ATTEMPTS);
    if (!answer.isSuccess()) {
      rest.invocation().caller().notice(answer.failureOf(request));
    }
    return answer;
  }

  private static List<Answer> pages(RestOptions rest, Http http, Request first, Paging paging)
      throws IOException {
    Options given = rest.invocation().options();
    Caller caller = rest.invocation().caller();
    boolean dropsForm = given.find(FIRST_ONLY).orElse(false) && first.method().equals("GET");
    List<Answer> pages = new ArrayList<>();
    Set<URI> seen = new HashSet<>();
    Request request = first;
    while (true) {
      Answer answer = rest.send(http, request, ATTEMPTS);
      if (!answer.isSuccess()) {
        String failure = "page %d: %s".formatted(pages.size() + 1, answer.failureOf(request));
        if (!given.find(SKIPS).orElse(false)) {
          throw new ScriptException(rest.invocation().path().position(), failure);
        }
        caller.notice(failure + "; the table ends before it");
        return pages;
      }
      pages.add(answer);
      Optional<URI> next = paging.after(pages.size(), answer);
      // Some servers give their last page's cursor again and again.
      if (next.isEmpty() || !seen.add(next.get())) {
        return pages;
      }
      if (pages.size() >= given.find(LIMIT).orElse(1)) {
        caller.notice(
            "stopped at %s, %d; there may be more pages".formatted(LIMIT.name(), pages.size()));
        return pages;
      }
      Uninterruptibles.sleepUninterruptibly(given.find(INTERVAL).orElse(Duration.ofMillis(10)));
      request = first.at(next.get(), dropsForm ? Map.of() : first.form());
    }
  }

  private static Optional<Dataset<Row>> table(Workspace workspace, List<Answer> pages) {
    return Optional.of(
        workspace
            .spark()
            .createDataFrame(
                pages.stream()
                    .map(page -> RowFactory.create(page.content(), page.status()))
                    .toList(),
                StructType.fromDDL("content binary, status int")));
  }
}

package dev.weir.server.http;

import static dev.weir.server.http.Parameter.ASYNC;
import static dev.weir.server.http.Parameter.CALLBACK;
import static dev.weir.server.http.Parameter.CALLBACK_HEADER;
import static dev.weir.server.http.Parameter.COLUMN;
import static dev.weir.server.http.Parameter.EXECUTE_MODE;
import static dev.weir.server.http.Parameter.FETCH_TYPE;
import static dev.weir.server.http.Parameter.HOMES;
import static dev.weir.server.http.Parameter.INCLUDE_SCHEMA;
import static dev.weir.server.http.Parameter.IN_COPY;
import static dev.weir.server.http.Parameter.JOB_NAME;
import static dev.weir.server.http.Parameter.JOB_TYPE;
import static dev.weir.server.http.Parameter.LINE;
import static dev.weir.server.http.Parameter.MAX_RESULT_SIZE;
import static dev.weir.server.http.Parameter.MAX_RETRIES;
import static dev.weir.server.http.Parameter.ONLY_CHECK;
import static dev.weir.server.http.Parameter.OUTPUT_SIZE;
import static dev.weir.server.http.Parameter.SILENCE;
import static dev.weir.server.http.Parameter.SIZE;
import static dev.weir.server.http.Parameter.SKIP_INCLUDE;
import static dev.weir.server.http.Parameter.SQL;
import static dev.weir.server.http.Parameter.TABLE_META;
import static dev.weir.server.http.Parameter.TIMEOUT;

import dev.weir.engine.Session;
import dev.weir.engine.script.NoResult;
import dev.weir.engine.script.Progress;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.syntax.Script;
import dev.weir.server.config.Limits;
import dev.weir.server.work.Failure;
import dev.weir.server.work.Scripts;
import dev.weir.server.work.Submission;
import dev.weir.server.work.UserLogs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.LongStream;

/** Byzer's {@code /run/script} and {@code /compute}. */
record RunScript(
    Scripts scripts, Completions completions, UserLogs logs, Limits limits, Executor background) {
  private static final int USUAL_ROWS = 5000;
  private static final String TRUNCATED = "X-Weir-Truncated";

  List<Endpoint> endpoints() {
    return List.of(
        Endpoint.of(
            "/run/script",
            "Runs a script, and gives the rows of its last statement. The header "
                + TRUNCATED
                + " says if there were more.",
            this::answer,
            SQL,
            JOB_NAME,
            JOB_TYPE,
            TIMEOUT,
            HOMES,
            IN_COPY,
            SKIP_INCLUDE,
            OUTPUT_SIZE,
            FETCH_TYPE,
            MAX_RESULT_SIZE,
            INCLUDE_SCHEMA,
            SILENCE,
            ONLY_CHECK,
            ASYNC,
            CALLBACK,
            CALLBACK_HEADER,
            MAX_RETRIES,
            EXECUTE_MODE,
            LINE,
            COLUMN,
            SIZE,
            TABLE_META),
        Endpoint.of(
            "/compute",
            "Runs one statement of Spark SQL.",
            call ->
                runNow(
                    call,
                    call.submission(
                        "!profiler sql \"${sql}\";",
                        Map.of("sql", call.parameters().required(SQL)))),
            SQL,
            OUTPUT_SIZE));
  }

  private void answer(Call call) {
    String mode = call.parameters().find(EXECUTE_MODE).orElse("query");
    switch (mode) {
      case "autoSuggest" -> completions.forByzer(call);
      case "analyze" -> analyze(call);
      case "query" -> {
        if (call.parameters().flag(ASYNC)) {
          runLater(call);
        } else {
          runNow(call, call.submission());
        }
      }
      default -> call.http().status(500).result("executeMode is query, analyze or autoSuggest");
    }
  }

  private void analyze(Call call) {
    Submission script = call.submission();
    scripts
        .accept(script)
        .run(Progress.SILENT, (session, request) -> call.reply(session.analyze(request)))
        .ifPresent(failure -> call.fail(failure, textOf(failure, script)));
  }

  private void runNow(Call call, Submission script) {
    ByzerResult result = resultFor(call.parameters());
    Scripts.Work work =
        work(call.parameters(), call.parameters().flag(SILENCE) ? new NoResult() : result);
    Optional<Failure> failure = scripts.accept(script).run(Progress.SILENT, work);
    if (failure.isPresent()) {
      call.fail(failure.get(), textOf(failure.get(), script));
    } else {
      call.http().header(TRUNCATED, String.valueOf(result.isCut()));
      call.replyWithJson(result.body());
    }
  }

  private void runLater(Call call) {
    Callback callback = Callback.of(call);
    Submission script = call.submission();
    ByzerResult result = resultFor(call.parameters());
    Scripts.Work work = work(call.parameters(), result);
    Scripts.Accepted accepted = scripts.accept(script);
    call.replyWithJson(result.body());
    background.execute(() -> {
      Map<String, String> outcome =
          new HashMap<>(
              accepted
                  .run(Progress.SILENT, work)
                  .map(failure -> Map.of("stat", "failed", "msg", textOf(failure, script)))
                  .orElseGet(() ->
                      Map.of(
                          "stat",
                          "succeeded",
                          "res",
                          result.body(),
                          "truncated",
                          String.valueOf(result.isCut()))));
      outcome.put("jobInfo", Call.json(accepted.job().describe().asJson()));
      try {
        callback
            .deliver(outcome)
            .ifPresent(problem -> logs.add(script.who().owner(), accepted.job().id(), problem));
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
      }
    });
  }

  private static Scripts.Work work(Parameters given, ResultSink sink) {
    return given.flag(ONLY_CHECK)
        ? Session::check
        : (session, request) -> session.run(request, sink);
  }

  private ByzerResult resultFor(Parameters given) {
    long rows = given.number(OUTPUT_SIZE, USUAL_ROWS);
    long further =
        given.choice(FETCH_TYPE, "take", "collect").equals("collect")
            ? given.number(MAX_RESULT_SIZE, -1)
            : -1;
    return new ByzerResult(
        LongStream.of(rows, further).filter(most -> most >= 0).min().orElse(Long.MAX_VALUE),
        given.flag(INCLUDE_SCHEMA),
        limits);
  }

  /** Clients find the place of a syntax error by Byzer's words for it. */
  private static String textOf(Failure failure, Submission script) {
    return Script.parse(script.source()).syntaxErrors().stream()
            .findFirst()
            .map(mistake ->
                "MLSQL Parser error in [row:%d column:%d]\n"
                    .formatted(mistake.position().line(), mistake.position().column()))
            .orElse("")
        + failure.text();
  }
}

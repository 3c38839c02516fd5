package dev.weir.server.http;

import static dev.weir.server.http.Parameter.DATA;
import static dev.weir.server.http.Parameter.DATA_TYPE;
import static dev.weir.server.http.Parameter.FILE_NAME;
import static dev.weir.server.http.Parameter.FILE_TYPE;
import static dev.weir.server.http.Parameter.HOME;
import static dev.weir.server.http.Parameter.PATHS;
import static dev.weir.server.http.Parameter.PIPELINE;
import static dev.weir.server.http.Parameter.SQL;
import static dev.weir.server.http.Parameter.VECTOR_SIZE;
import static dev.weir.server.http.Parameter.VECTOR_TYPE;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.weir.engine.Session;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.engine.serving.Prediction;
import dev.weir.engine.transfers.Export;
import dev.weir.lang.errors.ScriptException;
import dev.weir.server.access.Refusal;
import dev.weir.server.config.Limits;
import dev.weir.server.state.AuditLog;
import dev.weir.server.work.Failure;
import dev.weir.server.work.Sessions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The endpoints that use a session without a script: predictions and downloads. */
record DataApi(Sessions sessions, AuditLog audit, Limits limits) {
  private static final Pattern LEADING_SELECT = Pattern.compile("(?i)^\\s*select\\b\\s*");
  private static final int LONGEST_VECTOR = 1 << 24;

  List<Endpoint> endpoints() {
    return List.of(
        Endpoint.of(
            "/model/predict",
            "Applies the owner's functions to the posted values, with no Spark job.",
            this::predict,
            SQL,
            PIPELINE,
            DATA,
            DATA_TYPE,
            VECTOR_TYPE,
            VECTOR_SIZE),
        Endpoint.of(
                "/download",
                "The content of files that the owner may read.",
                this::download,
                PATHS,
                FILE_TYPE,
                FILE_NAME)
            .giving("application/octet-stream"));
  }

  /** Answers with the result of some work, or with why it failed. */
  private interface Work {
    void in(Session session) throws IOException;
  }

  private void attempt(Call call, Sessions.Lease lease, Work work) throws IOException {
    try (lease) {
      try {
        work.in(lease.session());
      } catch (ScriptException | DeniedException mistake) {
        Failure failure = Failure.of(mistake, lease.session().secrets());
        if (!failure.denials().isEmpty()) {
          audit.record(
              "denied",
              call.who(),
              ImmutableMap.of("path", call.http().path(), "denials", failure.denials()));
        }
        call.fail(failure, failure.text());
      }
    }
  }

  private void predict(Call call) throws IOException {
    Parameters given = call.parameters();
    Prediction.Input input =
        switch (given.choice(DATA_TYPE, "vector", "string", "row")) {
          case "string" -> Prediction.Input.STRING;
          case "row" -> Prediction.Input.ROW;
          default ->
              given.choice(VECTOR_TYPE, "dense", "sparse").equals("dense")
                  ? Prediction.Input.DENSE_VECTOR
                  : Prediction.Input.SPARSE_VECTOR;
        };
    long size = input == Prediction.Input.SPARSE_VECTOR ? given.number(VECTOR_SIZE, -1) : 1;
    if (size < 1 || size > LONGEST_VECTOR) {
      throw Refusal.badRequest("sparse vectors need vecSize, from 1 to " + LONGEST_VECTOR);
    }
    Prediction wanted =
        new Prediction(selected(given), input, given.find(DATA).orElse("[]"), (int) size);
    // Byzer's clients do not repeat the home that they registered the model under.
    attempt(
        call,
        given.find(HOME).isPresent() || !call.who().hasAdministratorsToken()
            ? sessions.of(call.who())
            : sessions.latestOf(call.who()),
        session -> {
          ByzerResult rows = new ByzerResult(Long.MAX_VALUE, false, limits);
          session.predict(wanted).forEach(rows::row);
          call.replyWithJson(rows.body());
        });
  }

  private static String selected(Parameters given) {
    Optional<String> pipeline = given.find(PIPELINE);
    if (pipeline.isEmpty()) {
      return StringUtils.stripEnd(
          LEADING_SELECT.matcher(given.required(SQL)).replaceFirst(""), "; \t\r\n");
    }
    String call = "feature";
    for (String function : Splitter.on(',').trimResults().split(pipeline.get())) {
      if (!function.matches("[\\p{L}\\p{N}_]+")) {
        throw Refusal.badRequest("pipeline is the names of functions, with commas between them");
      }
      call = function + "(" + call + ")";
    }
    return call + " as feature";
  }

  private void download(Call call) throws IOException {
    Parameters given = call.parameters();
    List<String> paths = Splitter.on(',').trimResults().splitToList(given.required(PATHS));
    boolean asTar = given.choice(FILE_TYPE, "raw", "tar").equals("tar");
    String name = given.find(FILE_NAME).orElse(asTar ? "download.tar" : "download");
    attempt(
        call,
        sessions.of(call.who()),
        session -> {
          Export files = session.export(paths);
          audit.record("download", call.who(), Map.of("paths", paths));
          call.http()
              .contentType("application/octet-stream")
              .header(
                  "Content-Disposition",
                  "attachment; filename*=UTF-8''" + Urls.encode(name).replace("*", "%2A"));
          if (asTar) {
            files.writeTar(call.http().res().getOutputStream());
          } else {
            files.writeRaw(call.http().res().getOutputStream());
          }
        });
  }
}

package dev.weir.engine.rest;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.StoredPaths;
import dev.weir.engine.runtime.http.Answer;
import dev.weir.engine.runtime.http.Http;
import dev.weir.engine.runtime.http.Request;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** {@code save ... as Rest}. */
public final class RestSink implements DataSink {
  private static final Option<Rendered> FILE =
      Option.text(
          "form.file-path",
          "The file, or folder of files, that a multipart/form-data request uploads.");
  private static final Option<Rendered> FILE_NAME =
      Option.text("form.file-name", "The name under which it is uploaded; its own by default.");

  @Override
  public String name() {
    return "Rest";
  }

  @Override
  public String description() {
    return "Sends one request, built from the options alone, to the URL in the path.";
  }

  @Override
  public OptionSet options() {
    return RestOptions.ALL.and(FILE, FILE_NAME);
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    RestOptions rest = new RestOptions(invocation);
    Request request = rest.request();
    Optional<String> upload =
        invocation
            .options()
            .find(FILE)
            .filter(path -> Request.isMultipart(request.headers()))
            .map(invocation.locations()::resolve);
    if (upload.isPresent() && request.method().equals("GET")) {
      throw new ScriptException(
          invocation.placeOf(FILE), "a GET cannot upload a file; add `config.method`=\"post\"");
    }
    Step step =
        Step.of(
                workspace -> {
                  Tables.whole(workspace, saving.table());
                  Request whole =
                      upload.isPresent()
                          ? withFiles(workspace, invocation, request, upload.get())
                          : request;
                  try (Http http = rest.open()) {
                    Answer answer = rest.send(http, whole, RestOptions.ATTEMPTS);
                    if (!answer.isSuccess()) {
                      throw new ScriptException(
                          invocation.path().position(), answer.failureOf(whole));
                    }
                  }
                  return Optional.empty();
                })
            .rehearsedBy(workspace -> Optional.empty())
            .needing(Access.Kind.CALL_URL, Urls.shown(request.url()));
    return upload.map(path -> step.needing(Access.Kind.READ_PATH, path)).orElse(step);
  }

  private static Request withFiles(
      Workspace workspace, Invocation invocation, Request request, String resolved)
      throws IOException {
    StoredPaths.settle(resolved, workspace.sql().hadoop());
    Path path = new Path(resolved);
    FileSystem files = path.getFileSystem(workspace.sql().hadoop());
    String name = invocation.options().find(FILE_NAME).map(Rendered::text).orElse(path.getName());
    List<FileStatus> found =
        !files.exists(path)
            ? List.of()
            : Stream.of(files.listStatus(path))
                .filter(file ->
                    file.getPath().getName().equals(path.getName())
                        || !file.getPath().getName().matches("[._].*"))
                .sorted()
                .toList();
    if (found.isEmpty() || found.stream().anyMatch(FileStatus::isDirectory)) {
      throw new ScriptException(
          invocation.placeOf(FILE),
          found.isEmpty()
              ? "there is no file to upload here"
              : "a folder to upload cannot hold other folders");
    }
    Map<String, String> form = new LinkedHashMap<>(request.form());
    form.keySet().removeAll(Set.of("file-path", "file-name"));
    return new Request(
        request.method(),
        request.url(),
        request.headers(),
        form,
        null,
        found.stream()
            .map(file ->
                new Request.Upload(
                    name,
                    found.size() == 1 ? name : file.getPath().getName(),
                    file.getLen(),
                    () -> files.open(file.getPath())))
            .toList());
  }
}

package dev.weir.engine.transfers;

import com.google.common.io.ByteStreams;
import dev.weir.engine.access.Access;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.FileTree;
import dev.weir.engine.files.Locations;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/** {@code DownloadExt}: fetches what a user has uploaded to a notebook's file server. */
public final class DownloadExt implements Transform {
  private static final String FILE_SERVER = "context.__default__fileserver_url__";
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final long MOST_BYTES = 64L << 30;
  private static final int MOST_FILES = 1_000_000;
  private static final Option<Rendered> FROM = Option.text("from", "The name of the upload.");
  private static final Option<Rendered> TO = Option.text("to", "The folder to unpack it into.");

  @Override
  public String name() {
    return "DownloadExt";
  }

  @Override
  public String description() {
    return "Unpacks an upload from the file server of the client that sent the script.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(FROM, TO);
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    Rendered from = invocation.required(FROM);
    String folder = invocation.locations().resolve(invocation.required(TO));
    Host host = invocation.caller().host();
    String server =
        host.client(FILE_SERVER)
            .orElseThrow(() ->
                new ScriptException(
                    from.position(),
                    "there is no file server; the HTTP parameter " + FILE_SERVER + " names it"));
    return Step.of(
            workspace -> {
              URI url =
                  Urls.parse(
                      "%s%suserName=%s&fileName=%s&auth_secret=%s"
                          .formatted(
                              server,
                              server.contains("?") ? "&" : "?",
                              Urls.encode(workspace.guard().user()),
                              Urls.encode(from.text()),
                              Urls.encode(host.client("context.__auth_secret__").orElse(""))));
              return Optional.of(
                  workspace.textTable(
                      List.of("hdfsPath"), fetch(url, from, folder, invocation, workspace)));
            })
        .rehearsedBy(workspace -> Optional.of(workspace.textTable(List.of("hdfsPath"), List.of())))
        .needing(Access.Kind.WRITE_PATH, folder);
  }

  /** The whole archive is fetched and examined before any file is written. */
  private static List<List<String>> fetch(
      URI url, Rendered from, String folder, Invocation invocation, Workspace workspace)
      throws IOException {
    java.nio.file.Path archive =
        Files.createTempFile(workspace.sql().scratchFolder(), "upload", ".tar");
    try {
      download(url, archive, from);
      try (TarFile tar = new TarFile(archive, "UTF-8")) {
        Map<String, TarArchiveEntry> files = filesIn(tar, folder, from);
        workspace
            .guard()
            .require(
                files.keySet().stream()
                    .map(path -> new Access(Access.Kind.WRITE_PATH, path))
                    .toList());
        FileTree tree = new FileTree(invocation.locations(), workspace.sql().hadoop());
        List<List<String>> written = new ArrayList<>();
        for (Map.Entry<String, TarArchiveEntry> file : files.entrySet()) {
          Rendered path =
              new Rendered.Builder(from.position())
                  .computed(file.getKey(), from.position())
                  .build();
          tree.replace(path, out -> tar.getInputStream(file.getValue()).transferTo(out));
          written.add(
              List.of(
                  tree.shown(
                      new Path(Locations.qualified(file.getKey(), workspace.sql().hadoop())))));
        }
        return written;
      }
    } catch (IOException failure) {
      throw new ScriptException(
          from.position(), "cannot fetch '%s': %s".formatted(from, failure.getMessage()));
    } finally {
      Files.delete(archive);
    }
  }

  private static void download(URI url, java.nio.file.Path archive, Rendered from)
      throws IOException {
    HttpURLConnection http = Urls.open(url, PATIENCE);
    if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
      http.disconnect();
      throw new IOException("the file server answered with status " + http.getResponseCode());
    }
    try (InputStream in = http.getInputStream()) {
      long size =
          Files.copy(
              ByteStreams.limit(in, MOST_BYTES), archive, StandardCopyOption.REPLACE_EXISTING);
      if (size == MOST_BYTES) {
        throw new ScriptException(
            from.position(),
            "the upload is larger than the limit of " + (MOST_BYTES >> 30) + " GB");
      }
      if (size < http.getContentLengthLong()) {
        throw new IOException("the file server's answer was cut off");
      }
    }
  }

  private static Map<String, TarArchiveEntry> filesIn(TarFile tar, String folder, Rendered from)
      throws IOException {
    Map<String, TarArchiveEntry> files = new LinkedHashMap<>();
    for (TarArchiveEntry entry : tar.getEntries()) {
      if (entry.isSymbolicLink()
          || entry.isLink()
          || entry.isSparse()
          || List.of(entry.getName().split("[/\\\\]", -1)).contains("..")) {
        throw new IOException(
            "its entry '%s' is no plain file inside the folder".formatted(entry.getName()));
      }
      if (!entry.isDirectory()) {
        files.put(
            StringUtils.stripEnd(folder, "/") + "/" + entry.getName().replaceFirst("^(\\.?/)+", ""),
            entry);
      }
    }
    if (files.isEmpty() || files.size() > MOST_FILES) {
      throw new ScriptException(
          from.position(),
          "the upload must be a tar archive of 1 to %,d files".formatted(MOST_FILES));
    }
    return files;
  }
}

package dev.weir.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.weir.bench.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/** A {@code weir serve} in a process of its own, whose users may all run code. */
public final class RunningServer implements AutoCloseable {
  static final String TOKEN = "benchmark";

  private final Process process;
  private final String url;

  public RunningServer(Path folder) throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("weir.toml"), "[roles.everyone]\nmay = [\"code\"]\n");
    ProcessBuilder serve = weir("serve", "--port", "0", "--config", "weir.toml");
    // Functions that an earlier run had compiled would cost nothing.
    serve.environment().put("WEIR_CACHE", folder.resolve("cache").toString());
    process = serve.directory(folder.toFile()).start();
    String first = process.inputReader(UTF_8).readLine();
    if (first == null) {
      throw new IOException("the server did not start");
    }
    url = StringUtils.substringAfterLast(first, ' ');
  }

  static ProcessBuilder weir(String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(Lists.asList(Jvm.checkout().resolve("bin/weir").toString(), arguments))
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("WEIR_TOKEN", TOKEN);
    return command;
  }

  String url() {
    return url;
  }

  /** Takes names and values in turn, and returns the body of a reply with status 200. */
  public String post(String path, String... fields) throws IOException {
    StringJoiner form = new StringJoiner("&").add("access_token=" + TOKEN);
    for (int at = 0; at < fields.length; at += 2) {
      form.add(fields[at] + "=" + URLEncoder.encode(fields[at + 1], UTF_8));
    }
    HttpURLConnection http = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
    http.setDoOutput(true);
    http.getOutputStream().write(form.toString().getBytes(UTF_8));
    boolean succeeded = http.getResponseCode() == HttpURLConnection.HTTP_OK;
    try (InputStream body = succeeded ? http.getInputStream() : http.getErrorStream()) {
      String text = new String(body.readAllBytes(), UTF_8);
      if (!succeeded) {
        throw new IOException(text);
      }
      return text;
    }
  }

  /** Returns the megabytes in use after a full collection, as "heap / metaspace". */
  String memory() throws IOException, InterruptedException {
    collect();
    // Spark frees a finished query's broadcasts only once a collection has found them unused.
    Thread.sleep(Duration.ofSeconds(2));
    collect();
    String metrics = post("metrics");
    return megabytes(metrics, "jvm_memory_pool_collection_used_bytes\\{pool=\"PS Old Gen\"}")
        + " / "
        + megabytes(metrics, "jvm_memory_pool_used_bytes\\{pool=\"Metaspace\"}");
  }

  private void collect() throws IOException, InterruptedException {
    Jvm.run(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
            Long.toString(process.pid()),
            "GC.run"));
  }

  private static long megabytes(String metrics, String name) {
    return (long)
            Double.parseDouble(
                Pattern.compile(name + " (\\S+)")
                    .matcher(metrics)
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1))
        >> 20;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}

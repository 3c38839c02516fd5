package dev.weir.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Files;
import com.google.common.io.Resources;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** Serves the web console: its page, its files and its libraries. None of them needs a token. */
public final class Console {
  /** The nonce admits the import map and CodeMirror's styles. Trusted Types bar all markup. */
  private static final String POLICY =
      String.join(
          "; ",
          "default-src 'none'",
          "script-src 'self' 'nonce-{{nonce}}'",
          "style-src 'self' 'nonce-{{nonce}}'",
          "img-src 'self' data:",
          "connect-src 'self'",
          "base-uri 'none'",
          "form-action 'none'",
          "frame-ancestors 'none'",
          "require-trusted-types-for 'script'",
          "trusted-types 'none'");

  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml",
          "byzer", "text/plain; charset=utf-8");

  /** No part starts with a dot, so a path cannot leave its folder. */
  private static final Pattern DOWNWARD_PATH = Pattern.compile("\\w[\\w.-]*+(/\\w[\\w.-]*+)*+");

  private Console() {}

  public static void addTo(JavalinConfig config) {
    String imports = Libraries.imports("./webjars/");
    config.router.mount(router -> {
      router.get("/", context -> sendPage(context, imports));
      router.get("/console/<path>", context -> sendFile(context, "", "no-cache"));
      // A library's address holds its version, so what is there never changes.
      router.get(
          "/webjars/<path>",
          context -> sendFile(context, Libraries.RESOURCES, "max-age=31536000, immutable"));
    });
  }

  private static void sendPage(Context context, String imports) throws IOException {
    String nonce = UUID.randomUUID().toString();
    String page =
        Resources.toString(Resources.getResource(Console.class, "index.html"), UTF_8)
            .replace("{{nonce}}", nonce)
            .replace("\"{{imports}}\"", imports);
    context.header(Header.CONTENT_SECURITY_POLICY, POLICY.replace("{{nonce}}", nonce));
    send(context, page.getBytes(UTF_8), "text/html; charset=utf-8", "no-store");
  }

  private static void sendFile(Context context, String folder, String caching) throws IOException {
    String path = context.pathParam("path");
    String type = TYPES.get(Files.getFileExtension(path));
    URL file =
        DOWNWARD_PATH.matcher(path).matches() ? Console.class.getResource(folder + path) : null;
    if (type == null || file == null) {
      throw new NotFoundResponse();
    }
    send(context, Resources.toByteArray(file), type, caching);
  }

  private static void send(Context context, byte[] content, String type, String caching) {
    context
        .header(Header.CACHE_CONTROL, caching)
        .header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff")
        .contentType(type)
        .result(content);
  }
}

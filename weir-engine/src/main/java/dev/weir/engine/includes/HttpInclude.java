package dev.weir.engine.includes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.weir.engine.access.Access;
import dev.weir.engine.core.Host;
import dev.weir.engine.runtime.http.Urls;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.run.Environment;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** {@code include http}: the answer to a form, as Byzer's notebook serves its cells. */
record HttpInclude(String name, URI url, String form, Optional<String> token, boolean isClients)
    implements Include {
  static final String FETCH_URL = "context.__default__include_fetch_url__";
  private static final String TOKEN = "context.__auth_secret__";
  private static final String PARAMETER = "param.";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  static Optional<Include> of(
      String path, Statement.Target target, Renderer renderer, Environment environment, Host host) {
    Position place = target.path().position();
    Map<String, String> options =
        Options.bind(target.options(), OptionSet.of().handingOn(List::of, PARAMETER), renderer)
            .asText();
    options.forEach(environment.secrets()::addIfNamedLikeOne);
    Optional<String> clients = host.client(FETCH_URL);
    Optional<String> server =
        clients.or(() -> renderer.findText(FETCH_URL, place).map(Rendered::text));
    // The client's secret goes only to the client's server.
    Optional<String> token =
        clients.isPresent()
            ? host.client(TOKEN)
            : renderer.findText(TOKEN, place).map(Rendered::text);
    if (!renderer.isAllKnown()) {
      return Optional.empty();
    }
    if (token.filter(text -> !CharMatcher.inRange(' ', '~').matchesAllOf(text)).isPresent()) {
      throw new ScriptException(place, TOKEN + " holds a character that a header cannot");
    }
    Map<String, String> fields = new LinkedHashMap<>();
    options.forEach((key, value) -> fields.put(key.substring(PARAMETER.length()), value));
    // Last, so that no parameter can speak for another user.
    fields.put("path", path);
    fields.put("owner", environment.owner());
    String form =
        fields.entrySet().stream()
            .map(field -> encoded(field.getKey()) + "=" + encoded(field.getValue()))
            .collect(joining("&"));
    URI url = url(server.orElse(path), place);
    return Optional.of(
        new HttpInclude(
            server.isPresent() ? path : shown(url), url, form, token, clients.isPresent()));
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private static URI url(String text, Position place) {
    try {
      URI url = new URI(text);
      if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
        throw new URISyntaxException(text, "not HTTP");
      }
      return url;
    } catch (URISyntaxException malformed) {
      throw new ScriptException(
          place,
          "'include http' needs a URL that starts with http:// or https://",
          "write it as the path, or set the variable " + FETCH_URL);
    }
  }

  /** A login or a query may hold a secret. */
  private static String shown(URI url) {
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    return url.getScheme() + "://" + url.getHost() + port + url.getRawPath();
  }

  @Override
  public String identity() {
    return url + " " + form;
  }

  @Override
  public Access access() {
    return new Access(Access.Kind.CALL_URL, shown(url));
  }

  @Override
  public InputStream open(Supplier<Configuration> hadoop) throws IOException {
    HttpURLConnection http = Urls.open(url, PATIENCE);
    http.setRequestProperty("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8");
    token.ifPresent(value -> http.setRequestProperty("access-token", value));
    http.setDoOutput(true);
    try {
      try (OutputStream out = http.getOutputStream()) {
        out.write(form.getBytes(UTF_8));
      }
      int status = http.getResponseCode();
      if (status != HttpURLConnection.HTTP_OK) {
        http.disconnect();
        throw new IOException("the server answered with status " + status);
      }
    } catch (UnknownHostException unknown) {
      throw new IOException("unknown host " + url.getHost(), unknown);
    } catch (SocketTimeoutException slow) {
      throw new IOException("no answer in the limit of " + PATIENCE.toSeconds() + " s", slow);
    }
    // A script that is cut off between two statements would run as if it were whole.
    long promised = http.getContentLengthLong();
    try (InputStream in = http.getInputStream()) {
      byte[] body = in.readNBytes(MOST_BYTES + 1);
      if (body.length < promised && body.length <= MOST_BYTES) {
        throw new IOException("the server's answer was cut off");
      }
      return new ByteArrayInputStream(body);
    }
  }
}

package dev.weir.engine.runtime.http;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** The addresses of web servers. */
public final class Urls {
  /** What people leave in a URL and browsers encode for them. */
  private static final Pattern UNENCODED = Pattern.compile("[^!-~]|[\"<>\\\\^`{|}]");

  private Urls() {}

  /** Refuses anything but HTTP with an {@link IllegalArgumentException}. */
  public static URI parse(String text) {
    try {
      URI url = new URI(UNENCODED.matcher(text.strip()).replaceAll(found -> encode(found.group())));
      if (url.getRawAuthority() != null && String.valueOf(url.getScheme()).matches("(?i)https?")) {
        return url;
      }
    } catch (URISyntaxException malformed) {
      throw new IllegalArgumentException("this is no URL: " + malformed.getReason());
    }
    throw new IllegalArgumentException("a URL must start with http:// or https://");
  }

  public static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  /** Returns the scheme, host and port. */
  public static String origin(URI url) {
    String scheme = url.getScheme().toLowerCase(Locale.ROOT);
    String host = url.getRawAuthority().replaceFirst(".*@", "").toLowerCase(Locale.ROOT);
    return scheme + "://" + host.replaceFirst(scheme.equals("https") ? ":443$" : ":80$", "");
  }

  /** A login or a query may hold a secret. */
  public static String shown(URI url) {
    return origin(url) + url.getRawPath();
  }

  /** It follows no redirect, which would lead to a place that nobody has authorized. */
  public static HttpURLConnection open(URI url, Duration patience) throws IOException {
    HttpURLConnection http = (HttpURLConnection) url.toURL().openConnection();
    http.setInstanceFollowRedirects(false);
    http.setConnectTimeout((int) patience.toMillis());
    http.setReadTimeout((int) patience.toMillis());
    return http;
  }
}

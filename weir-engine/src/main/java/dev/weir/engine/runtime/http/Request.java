package dev.weir.engine.runtime.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.client5.http.entity.UrlEncodedFormEntity;
import org.apache.hc.client5.http.entity.mime.HttpMultipartMode;
import org.apache.hc.client5.http.entity.mime.InputStreamBody;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.http.message.BasicNameValuePair;
import org.jspecify.annotations.Nullable;

/**
 * A request to a web server.
 *
 * @param form the fields of a form, or of the query where there is no form to put them in
 * @param body JSON, if the content type says so
 */
public record Request(
    String method,
    URI url,
    Map<String, String> headers,
    Map<String, String> form,
    @Nullable String body,
    List<Upload> uploads) {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String MULTIPART = "multipart/form-data";

  /** A file in a multipart form. */
  public record Upload(String field, String name, long length, IOSupplier<InputStream> bytes) {}

  public Request {
    method = method.strip().toUpperCase(Locale.ROOT);
    headers.forEach((name, value) ->
        Preconditions.checkArgument(
            (name + value).chars().noneMatch(each -> Character.isISOControl(each) || each > 0xff),
            "the header '%s' holds a character that HTTP cannot send; percent-encode it",
            name));
  }

  public static boolean isJson(Map<String, String> headers) {
    return contentType(headers).matches("application/(.*\\+)?json");
  }

  public static boolean isMultipart(Map<String, String> headers) {
    return contentType(headers).equals(MULTIPART);
  }

  private static String contentType(Map<String, String> headers) {
    return header(headers, "content-type")
        .map(type -> StringUtils.substringBefore(type, ';').strip().toLowerCase(Locale.ROOT))
        .orElse(FORM);
  }

  private static Optional<String> header(Map<String, String> headers, String name) {
    return Maps.filterKeys(headers, name::equalsIgnoreCase).values().stream().findFirst();
  }

  public Request at(URI other, Map<String, String> fields) {
    return new Request(method, other, headers, fields, body, uploads);
  }

  /** Tells whether sending it twice does no more than sending it once. */
  boolean isIdempotent() {
    return !method.equals("POST") && uploads.isEmpty();
  }

  /** Returns why it cannot be sent, as the status that a server would give. */
  Optional<Answer> refusal() {
    if (!Set.of("GET", "POST", "PUT").contains(method)) {
      return Optional.of(Answer.refusal(405, "the method is get, post or put, not " + method));
    }
    return method.equals("GET")
            || isJson(headers)
            || isMultipart(headers)
            || contentType(headers).equals(FORM)
        ? Optional.empty()
        : Optional.of(
            Answer.refusal(
                415,
                "the content type is application/json, %s or %s, not %s"
                    .formatted(FORM, MULTIPART, contentType(headers))));
  }

  /** The streams of the uploads are left with {@code opened}. */
  ClassicHttpRequest build(Closer opened) throws IOException {
    boolean inQuery = method.equals("GET") || isJson(headers);
    ClassicRequestBuilder request = ClassicRequestBuilder.create(method).setUri(target(inQuery));
    headers.forEach(request::setHeader);
    if (url.getUserInfo() != null && header(headers, "authorization").isEmpty()) {
      request.setHeader(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }
    if (body != null) {
      request.setEntity(new StringEntity(body, ContentType.APPLICATION_JSON));
    } else if (!inQuery && isMultipart(headers)) {
      // The entity's own content type names the boundary.
      request.removeHeaders("content-type").setEntity(multipart(opened));
    } else if (!inQuery) {
      List<NameValuePair> fields = new ArrayList<>();
      form.forEach((name, value) -> fields.add(new BasicNameValuePair(name, value)));
      request.setEntity(new UrlEncodedFormEntity(fields, UTF_8));
    }
    return request.build();
  }

  /** A field that the URL already has, as that of a later page may, keeps the URL's value. */
  private URI target(boolean withForm) {
    List<String> query =
        new ArrayList<>(
            Splitter.on('&')
                .omitEmptyStrings()
                .splitToList(Objects.toString(url.getRawQuery(), "")));
    if (withForm) {
      form.forEach((name, value) -> {
        String start = Urls.encode(name) + "=";
        if (query.stream().noneMatch(field -> field.startsWith(start))) {
          query.add(start + Urls.encode(value));
        }
      });
    }
    return URI.create(Urls.shown(url) + (query.isEmpty() ? "" : "?" + String.join("&", query)));
  }

  private HttpEntity multipart(Closer opened) throws IOException {
    MultipartEntityBuilder parts =
        MultipartEntityBuilder.create().setMode(HttpMultipartMode.EXTENDED);
    form.forEach(
        (name, value) -> parts.addTextBody(name, value, ContentType.TEXT_PLAIN.withCharset(UTF_8)));
    for (Upload file : uploads) {
      parts.addPart(
          file.field(),
          new InputStreamBody(
              opened.register(file.bytes().get()),
              ContentType.DEFAULT_BINARY,
              file.name(),
              file.length()));
    }
    return parts.build();
  }
}

package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.weir.lang.errors.Suggestions;
import dev.weir.server.access.Refusal;
import io.javalin.http.Context;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.jetty.util.MultiMap;
import org.eclipse.jetty.util.UrlEncoded;

/** What a call has in its query, and in a form or a JSON object. Unknown parameters are ignored. */
final class Parameters {
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());
  private static final int MOST_FIELDS = 1000;

  private final Map<String, String> values = new HashMap<>();

  Parameters(Context http, int mostBytes) throws IOException {
    byte[] body =
        http.req().getContentLengthLong() > mostBytes
            ? null
            : http.req().getInputStream().readNBytes(mostBytes + 1);
    if (body == null || body.length > mostBytes) {
      throw Refusal.tooLarge(
          "the request is larger than the limit of " + (mostBytes >> 20) + " MB");
    }
    addForm(Strings.nullToEmpty(http.queryString()).getBytes(UTF_8));
    String type = Strings.nullToEmpty(http.contentType()).toLowerCase(Locale.ROOT);
    if (type.startsWith("multipart/")) {
      throw Refusal.badRequest(
          "parameters come in the query, as a URL-encoded form, or as a JSON object");
    }
    if (type.startsWith("application/json") && body.length > 0) {
      values.putAll(texts("the body", new String(body, UTF_8)));
    } else {
      addForm(body);
    }
  }

  private void addForm(byte[] form) throws IOException {
    MultiMap<String> fields = new MultiMap<>();
    try {
      UrlEncoded.decodeUtf8To(new ByteArrayInputStream(form), fields, -1, MOST_FIELDS);
    } catch (IllegalArgumentException | IllegalStateException malformed) {
      throw Refusal.badRequest(
          "the parameters are not URL-encoded UTF-8 text, or there are more than " + MOST_FIELDS);
    }
    fields.forEach((name, all) -> values.put(name, all.get(0)));
  }

  /** A value that is no string stays JSON, so that a list or an object needs no second quoting. */
  private static Map<String, String> texts(String what, String json) {
    try {
      JsonNode object = JSON.readTree(json);
      if (!object.isObject()) {
        throw Refusal.badRequest(what + " must be a JSON object");
      }
      return object
          .propertyStream()
          .filter(field -> !field.getValue().isNull())
          .collect(
              toMap(
                  Map.Entry::getKey,
                  field ->
                      field.getValue().isTextual()
                          ? field.getValue().asText()
                          : field.getValue().toString()));
    } catch (JsonProcessingException malformed) {
      throw Refusal.badRequest(what + " is not JSON: " + malformed.getOriginalMessage());
    }
  }

  /** Clients send an empty value for one that they do not use. */
  Optional<String> find(Parameter parameter) {
    return Optional.ofNullable(values.get(parameter.key)).filter(value -> !value.isEmpty());
  }

  String required(Parameter parameter) {
    return Optional.ofNullable(values.get(parameter.key))
        .orElseThrow(() -> Refusal.badRequest("the parameter " + parameter.key + " is missing"));
  }

  boolean flag(Parameter parameter) {
    return choice(parameter, "false", "true").equals("true");
  }

  /** The first of the choices is the default. */
  String choice(Parameter parameter, String... choices) {
    String given = find(parameter).orElse(choices[0]);
    return Stream.of(choices)
        .filter(given::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() ->
            Refusal.badRequest(
                Suggestions.unknownChoice(
                    parameter.key, StringUtils.abbreviate(given, 100), List.of(choices))));
  }

  long number(Parameter parameter, long usual) {
    return find(parameter)
        .map(text ->
            Optional.ofNullable(Longs.tryParse(text.strip()))
                .orElseThrow(() -> Refusal.badRequest(parameter.key + " must be a whole number")))
        .orElse(usual);
  }

  Map<String, String> object(Parameter parameter) {
    return find(parameter).map(json -> texts(parameter.key, json)).orElse(Map.of());
  }

  Map<String, String> startingWith(String prefix) {
    return Map.copyOf(
        Maps.filterEntries(
            values, each -> each.getKey().startsWith(prefix) && !each.getValue().isEmpty()));
  }
}

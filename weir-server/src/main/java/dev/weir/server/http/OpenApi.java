package dev.weir.server.http;

import com.google.common.collect.ImmutableMap;
import dev.weir.engine.core.Version;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Describes the endpoints in OpenAPI 3.0. */
final class OpenApi {
  private static final Map<String, String> FAILURES =
      ImmutableMap.of(
          "400", "A parameter is wrong.",
          "403",
              "The token is missing or not valid, the call is from another site's page, or a grant is missing.",
          "413", "The request or the result is too large.",
          "429", "Too much is running or waiting.");

  private OpenApi() {}

  static Map<String, Object> describe(List<Endpoint> endpoints, Map<String, String> healthPaths) {
    Map<String, Object> paths = new TreeMap<>();
    for (Endpoint endpoint : endpoints) {
      List<Parameter> parameters =
          Stream.concat(endpoint.parameters().stream(), Stream.of(Parameter.OWNER, Parameter.HOME))
              .toList();
      paths.put(
          endpoint.path(),
          ImmutableMap.of(
              "get",
                  operation(
                      endpoint, "parameters", parameters.stream().map(OpenApi::inQuery).toList()),
              "post", operation(endpoint, "requestBody", body(parameters))));
    }
    healthPaths.forEach((path, description) ->
        paths.put(
            path,
            Map.of(
                "get",
                ImmutableMap.of(
                    "summary",
                    description,
                    "security",
                    List.of(),
                    "responses",
                    Map.of(
                        "200",
                        Map.of("description", "Yes."),
                        "default",
                        Map.of("description", "No."))))));
    return ImmutableMap.of(
        "openapi",
        "3.0.3",
        "info",
        ImmutableMap.of("title", "Weir", "version", Version.current()),
        "security",
        List.of(Map.of("bearer", List.of()), Map.of("parameter", List.of())),
        "paths",
        paths,
        "components",
        Map.of(
            "securitySchemes",
            ImmutableMap.of(
                "bearer", ImmutableMap.of("type", "http", "scheme", "bearer"),
                "parameter",
                    ImmutableMap.of(
                        "type",
                        "apiKey",
                        "in",
                        "query",
                        "name",
                        Parameter.ACCESS_TOKEN.key,
                        "description",
                        Parameter.ACCESS_TOKEN.description))));
  }

  private static Map<String, Object> operation(Endpoint endpoint, String inputKind, Object input) {
    Map<String, Object> responses = new TreeMap<>();
    responses.put("200", response("It succeeded.", endpoint.gives(), Map.of()));
    responses.put("500", response("The script failed.", "text/plain", Map.of("type", "string")));
    Map<String, Object> message = object(Map.of("msg", Map.of("type", "string")));
    FAILURES.forEach(
        (status, meaning) -> responses.put(status, response(meaning, "application/json", message)));
    return ImmutableMap.of(
        "summary", endpoint.description(), inputKind, input, "responses", responses);
  }

  private static Map<String, Object> response(
      String meaning, String mediaType, Map<String, ?> schema) {
    return ImmutableMap.of(
        "description", meaning, "content", Map.of(mediaType, Map.of("schema", schema)));
  }

  private static Map<String, Object> inQuery(Parameter parameter) {
    return ImmutableMap.of(
        "name",
        parameter.key,
        "in",
        "query",
        "description",
        parameter.description,
        "schema",
        Map.of("type", parameter.type.inOpenApi));
  }

  private static Map<String, Object> body(List<Parameter> parameters) {
    Map<String, Object> fields = new LinkedHashMap<>();
    parameters.forEach(each ->
        fields.put(
            each.key,
            ImmutableMap.of("type", each.type.inOpenApi, "description", each.description)));
    Map<String, Object> content = Map.of("schema", object(fields));
    return Map.of(
        "content",
        ImmutableMap.of("application/x-www-form-urlencoded", content, "application/json", content));
  }

  private static Map<String, Object> object(Map<String, ?> fields) {
    return ImmutableMap.of("type", "object", "properties", fields);
  }
}

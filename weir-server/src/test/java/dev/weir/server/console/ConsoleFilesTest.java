package dev.weir.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.Javalin;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the console serves, which needs neither a browser nor an engine. */
class ConsoleFilesTest {
  private static Javalin server;

  @BeforeAll
  static void start() {
    server = Javalin.create(Console::addTo).start("127.0.0.1", 0);
  }

  @AfterAll
  static void stop() {
    server.stop();
  }

  @Test
  void eachPageHasAStrictPolicyWithItsOwnNonce() throws Exception {
    String policy = policyOfANewPage();

    assertThat(policy)
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "*", "http")
        .isNotEqualTo(policyOfANewPage());
  }

  @Test
  void everyLibraryIsServedInTheVersionThatTypesAreCheckedAgainst() throws Exception {
    ObjectMapper json = new ObjectMapper();
    JsonNode checked = json.readTree(new File("package.json")).get("devDependencies");

    for (var library : json.readTree(Libraries.imports("/webjars/")).properties()) {
      String path = library.getValue().asText();
      assertThat(get(path).statusCode()).as(path).isEqualTo(200);
      if (checked.has(library.getKey())) {
        assertThat(path).contains("/" + checked.get(library.getKey()).asText() + "/");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/console/absent.js",
        "/console/Console.class",
        "/console/index.html",
        "/console/..%2Fconsole%2Fmain.js",
        "/console/%2Fdev%2Fweir%2Fserver%2Fconsole%2Fmain.js"
      })
  void servesNothingElseFromTheClassPath(String path) throws Exception {
    assertThat(get(path).statusCode()).isEqualTo(404);
  }

  private static String policyOfANewPage() throws IOException, InterruptedException {
    return get("/").headers().firstValue("Content-Security-Policy").orElseThrow();
  }

  private static HttpResponse<String> get(String path) throws IOException, InterruptedException {
    URI address = URI.create("http://127.0.0.1:" + server.port() + path);
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
  }
}

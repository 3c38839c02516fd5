package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads from, saves to and calls back a web server on loopback. */
class RestTest {
  private record Reply(int status, String text) {}

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private Function<String, Reply> replies = request -> new Reply(200, "fine");
  private HttpServer server;
  private Session session;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    session = TestEngine.session(home);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request =
          String.join(
                  " ",
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                  Objects.toString(exchange.getRequestHeaders().getFirst("X-Api-Key"), ""))
              .strip();
      requests.add(request);
      Reply reply = replies.apply(request);
      if (reply.status / 100 == 3) {
        exchange.getResponseHeaders().add("Location", reply.text);
      }
      byte[] bytes = reply.text.getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  @AfterEach
  void stop() throws IOException {
    session.close();
    server.stop(0);
  }

  private String script(String text) {
    return "set url='http://127.0.0.1:%d';\n%s".formatted(server.getAddress().getPort(), text);
  }

  private List<String> load(String path, String options) {
    return TestEngine.rows(
        session,
        script(
            "load Rest.`${url}%s` where `config.retry.interval`='1ms' and %s as pages; select string(content) as text, status from pages as t;"
                .formatted(path, options)));
  }

  @Test
  void formFieldsAreEncodedAndMayBeComputed() {
    assertThat(
            load(
                "/find?a=1",
                "`form.q`='x&y=é' and `form.n`=':{select 20 as :n; :n + 1}' and `header.X-Api-Key`='k3y-0'"))
        .containsExactly("{\"text\":\"fine\",\"status\":200}");
    load("/add", "`config.method`='Post' and `form.q`='{\"a\":{\"b\":1}}'");
    load(
        "/add",
        "`config.method`='put' and `header.content-type`='application/json' and body='{\"é\":1}'");
    assertThat(requests)
        .containsExactly(
            "GET /find?a=1&n=21&q=x%26y%3D%C3%A9  k3y-0",
            "POST /add q=%7B%22a%22%3A%7B%22b%22%3A1%7D%7D", "PUT /add {\"é\":1}");
  }

  @Test
  void onlyWhatIsHarmlessIsSentAgain() {
    replies = request -> new Reply(request.contains("made") ? 201 : 503, "busy");
    assertThat(load("/get", "`config.retry`='2'"))
        .containsExactly("{\"text\":\"busy\",\"status\":503}");
    load("/post", "`config.method`='post'");
    load("/made", "`config.method`='put'");
    assertThat(requests).containsExactly("GET /get", "GET /get", "POST /post", "PUT /made");
  }

  @Test
  void whatCannotBeSentIsARow() {
    assertThat(load("", "`config.method`='trace'").get(0)).contains("\"status\":405");
    assertThat(load("", "`config.method`='post' and `header.content-type`='text/csv'").get(0))
        .contains("\"status\":415");
    assertThat(requests).isEmpty();
    server.stop(0);
    assertThat(load("", "`config.retry`='1'").get(0))
        .contains("Connection refused", "\"status\":0");
  }

  @Test
  void aRedirectIsFollowedOnlyWithinTheServer() {
    String other = "http://localhost:" + server.getAddress().getPort() + "/new";
    replies =
        request ->
            request.contains("/new")
                ? new Reply(200, "here")
                : new Reply(302, request.contains("near") ? "/new" : other);
    assertThat(load("/near", "`config.retry`='1'").get(0)).contains("here");
    assertThat(load("/far", "`config.retry`='1'").get(0)).contains("\"status\":302");
    assertThat(requests).containsExactly("GET /near", "GET /new", "GET /far");
  }

  @Test
  void aCursorLeadsToTheNextPageUntilItIsMissing() {
    replies =
        request ->
            new Reply(200, request.contains("after") ? "{\"next\":null}" : "{\"next\":\"a&b\"}");
    assertThat(
            load(
                "/items",
                "`form.size`='2' and `config.page.next`='${url}/items?after={0}' and `config.page.values`='$.next' and `config.page.limit`='9'"))
        .hasSize(2);
    assertThat(requests).containsExactly("GET /items?size=2", "GET /items?after=a%26b&size=2");
  }

  @Test
  void aCursorIsEncodedWhenBlanksStandBeforeTheUrl() {
    replies =
        request ->
            new Reply(200, request.contains("?p=") ? "{\"next\":null}" : "{\"next\":\"a&b\"}");
    load(
        "/items",
        "`config.page.next`='    ${url}/items?p={0}' and `config.page.values`='$.next' and `config.page.limit`='9'");
    assertThat(requests).containsExactly("GET /items", "GET /items?p=a%26b");
  }

  @Test
  void countedPagesEndWithTheStoppingPageOrTheLimit() {
    replies =
        request ->
            new Reply(
                200,
                request.contains("=20")
                    ? "{\"rows\":[],\"more\":false}"
                    : "{\"rows\":[1],\"more\":true}");
    String paging =
        "`form.from`='0' and `config.page.next`='${url}/?from={0}' and `config.page.limit`='4' and `config.page.values`=";
    for (String stop : List.of("sizeZero:$.rows", "not-exists:$.rows[0]", "equals:$.more,false")) {
      requests.clear();
      load("/", paging + "'offset:0,10' and `config.page.stop`='" + stop + "'");
      assertThat(requests)
          .as(stop)
          .containsExactly("GET /?from=0", "GET /?from=10", "GET /?from=20");
    }
    requests.clear();
    load("/", paging + "'auto-increment:0'");
    assertThat(requests).endsWith("GET /?from=3").hasSize(4);
  }

  @Test
  void aPageThatFailsStopsTheScriptUnlessSkipped() {
    replies = request -> new Reply(request.contains("=2") ? 500 : 200, "oops");
    String paging =
        "`config.page.next`='${url}/?page={0}' and `config.page.values`='auto-increment:1' and `config.page.limit`='5'";
    assertThat(load("/", paging + " and `config.page.error.strategy`='skip'")).hasSize(1);
    assertThat(
            TestEngine.error(
                session,
                script(
                    "load Rest.`${url}` where `config.page.retry`='1' and `header.Authorization`='Bearer t0ken' and "
                        + paging
                        + " as t;")))
        .contains("page 2", "status 500: oops")
        .doesNotContain("t0ken");
  }

  @Test
  void aPageCannotSendTheHeadersToAnotherServer() {
    replies =
        request ->
            new Reply(
                200, "{\"next\":\"http://localhost:" + server.getAddress().getPort() + "/\"}");
    assertThat(
            TestEngine.error(
                session,
                script(
                    "load Rest.`${url}` where `config.page.next`='{0}' and `config.page.values`='$.next' and `config.page.limit`='2' as t;")))
        .contains("the next page is on http://localhost");
    assertThat(requests).hasSize(1);
  }

  @Test
  void aSaveUploadsFilesAndFailsOnARefusal() {
    String upload =
        """
        select 'héllo' as word as words;
        save overwrite words as json.`out`;
        save words as Rest.`${url}/up` where `config.method`='post' and `header.content-type`='multipart/form-data'
          and `form.file-path`='out' and `form.file-name`='words.json' and `form.note`='daily';
        """;
    replies = request -> new Reply(204, "");
    TestEngine.rows(session, script(upload));
    assertThat(requests)
        .singleElement()
        .asString()
        .contains("filename=\"words.json\"", "{\"word\":\"héllo\"}", "daily")
        .doesNotContain("_SUCCESS", "file-path");
    replies = request -> new Reply(413, "too large");
    assertThat(TestEngine.error(session, script(upload))).contains("status 413: too large");
    assertThat(requests).hasSize(2);
  }

  @Test
  void aFunctionAsksOnceForEachRow() {
    replies = request -> new Reply(request.contains("=9") ? 404 : 200, request);
    String query =
        "select string(rest_request('${url}/', 'get', map('id', id), map(), map('retry', '1'))) as text from range(%s) as t;";
    assertThat(TestEngine.rows(session, script(query.formatted("2"))))
        .containsExactly("{\"text\":\"GET /?id=0\"}", "{\"text\":\"GET /?id=1\"}");
    assertThat(requests).hasSize(2);
    assertThat(TestEngine.error(session, script(query.formatted("9, 10"))))
        .contains("rest_request", "status 404");
  }

  @Test
  void aCallbackHearsOfOneStreamOnly() {
    TestEngine.rows(
        session,
        script(
            """
            set streamName="counting";
            select id from range(2) as numbers;
            load replay.`numbers` where rowsPerBatch="1" as stream;
            !callback post "${url}/events" when "started,progress,terminated";
            save append stream as memory.`first` where until="end";
            save append stream as memory.`second` where until="end";
            """));
    assertThat(requests)
        .allMatch(request -> request.contains("streamName=counting"))
        .map(request -> request.replaceFirst(".*eventName=(\\w+).*", "$1"))
        .containsExactly("started", "progress", "progress", "terminated");
    assertThat(requests.get(1)).contains("numInputRows");
  }

  @Test
  void aDryRunSendsOnlyGets() {
    session.dryRun(
        Request.of(
            "test",
            script(
                """
                load Rest.`${url}/get` as a;
                load Rest.`${url}/post` where `config.method`='post' as b;
                set c=`select rest_request('${url}/row', 'post', map(), map(), map())` where type="sql";
                save a as Rest.`${url}/save`;
                """)));
    assertThat(requests).containsExactly("GET /get");
  }
}

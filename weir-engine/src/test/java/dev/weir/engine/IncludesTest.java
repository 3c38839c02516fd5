package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Includes from a server, and what a check and a dry run see of includes and branches. */
class IncludesTest {
  @TempDir Path home;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String url;
  private Session session;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    session = TestEngine.session(home);
  }

  @AfterEach
  void stop() throws IOException {
    server.stop(0);
    session.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String token = exchange.getRequestHeaders().getFirst("access-token");
      requests.add(exchange.getRequestMethod() + " " + form + " " + token);
      byte[] body = "select 'größe' as word as fetched".getBytes(UTF_8);
      boolean moved = exchange.getRequestURI().getPath().equals("/moved");
      exchange.getResponseHeaders().set("Location", "/cells");
      exchange.sendResponseHeaders(moved ? 302 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static Request request(String script) {
    return Request.of("test", script);
  }

  @Test
  void aServerIsAskedOnceWithAForm() {
    String script =
        """
        set context.__default__include_fetch_url__="%s/cells";
        set context.__auth_secret__="sesame";
        !if false; include http.`never`; !fi;
        include book.`first#2` where param.note="a&b=c" and param.owner="root";\
        """
            .formatted(url);
    assertThat(TestEngine.rows(session, script)).containsExactly("{\"word\":\"größe\"}");
    assertThat(requests)
        .containsExactly("POST note=a%26b%3Dc&owner=ann&path=book.first%232 sesame");
  }

  @Test
  void aRedirectIsNotFollowed() {
    assertThat(TestEngine.error(session, "include http.`" + url + "/moved`"))
        .contains("cannot include " + url + "/moved: the server answered with status 302");
    assertThat(requests).hasSize(1);
  }

  @Test
  void nothingIsReadWithoutLeave() throws IOException {
    Engine.Config denying =
        new Engine.Config("local", Map.of(), List.of(), (user, wanted) -> wanted);
    try (Engine engine = new Engine(denying);
        Session denied = engine.openSession("bob", Optional.of(home.toString()))) {
      assertThatThrownBy(() -> denied.check(request("include hdfs.`a`")))
          .hasMessageContaining("may not read path '" + home + "/a'");
      assertThatThrownBy(() -> denied.check(request("include http.`" + url + "/b?key=1`")))
          .hasMessageContaining("may not call URL '" + url + "/b'");
    }
    assertThat(requests).isEmpty();
  }

  @Test
  void aCheckSeesIntoIncludesMacrosAndEveryBranch() throws IOException {
    Files.writeString(home.resolve("lib.byzer"), "set pick='''select {0} +* 2''';");
    String script =
        """
        select 1;
        set extra="";
        include hdfs.`lib.byzer`;
        !if ":extra != ''"; select 1, ${extra}, 2;
        !elif false; !pick 1;
        !else; include project.`absent.byzer`;
        !fi;\
        """;
    ScriptException failure =
        catchThrowableOfType(ScriptException.class, () -> session.check(request(script)));
    assertThat(failure.diagnostics())
        .extracting(mistake -> mistake.position().line())
        .containsExactly(1, 6);
  }

  @Test
  void aDryRunFollowsWhatItCanAndChangesNothing() throws IOException {
    Files.writeString(home.resolve("lib.byzer"), "set pick='''select {0} from made''';");
    String script =
        """
        include project.`lib.byzer`;
        select 1 as id as made;
        !hdfs -mv lib.byzer moved.byzer;
        load json.`moved.byzer` as moved;
        include project.`moved.byzer`;
        set unknown=`true` where type="shell";
        !if ":unknown = ''"; load json.`absent` as maybe; !fi;
        select * from maybe;
        !assertConditionThrow made "id > 1";\
        """;
    session.dryRun(request(script));
    assertThat(home.toFile().list()).containsExactly("lib.byzer");

    String misspelt =
        """
        include project.`lib.byzer`;
        select 1 as id as made;
        !if "(select id from made) = 2"; !pick absent; !else; !pick di; !fi;\
        """;
    assertThatThrownBy(() -> session.dryRun(request(misspelt)))
        .hasMessageContaining("lib.byzer, line 1")
        .hasMessageContaining("unknown column 'di'");
  }
}

package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunScriptTest {
  private final Client ann = TestServer.newUser();

  private static HttpRequest.Builder get(String path) {
    return HttpRequest.newBuilder(URI.create(TestServer.URL + path));
  }

  @Test
  void rowsAreSparksJsonWithoutNullFields() {
    assertThat(
            ann.rows(
                "select null as a, x'01' as b, named_struct('x', null, 'y', '汉') as c, map('k', null) as d, array(null) as e as t;"))
        .isEqualTo("[{\"b\":\"AQ==\",\"c\":{\"y\":\"汉\"},\"d\":{\"k\":null},\"e\":[null]}]");
    assertThat(ann.rows("select 1 as n as t;", "includeSchema", "true"))
        .isEqualTo(
            "{\"schema\":{\"type\":\"struct\",\"fields\":[{\"name\":\"n\",\"type\":\"integer\",\"nullable\":false,\"metadata\":{}}]},\"data\":[{\"n\":1}]}");
  }

  @Test
  void noResultIsAnEmptyListOrObject() {
    assertThat(ann.rows("set a=\"1\";")).isEqualTo("[]");
    assertThat(ann.rows("set a=\"1\";", "includeSchema", "true")).isEqualTo("{}");
    assertThat(ann.rows("select raise_error('no') as n as t;", "silence", "true")).isEqualTo("[]");
    assertThat(ann.rows("select 1 as n as unmade;", "skipPhysicalJob", "true")).isEqualTo("[]");
    assertThat(ann.error("select * from unmade as t;")).contains("unknown table");
  }

  @Test
  void cutResultSaysSoInAHeader() {
    String three = "select id from range(3) as t;";
    Client.Reply cut = ann.run(three, "outputSize", "2");
    assertThat(cut.json()).hasSize(2);
    assertThat(cut.headers().firstValue("X-Weir-Truncated")).contains("true");
    assertThat(ann.run(three, "outputSize", "3").headers().firstValue("X-Weir-Truncated"))
        .contains("false");
    assertThat(ann.run(three, "fetchType", "collect", "maxResultSize", "1").json()).hasSize(1);
    assertThat(ann.run("select id from range(6000) as t;").json()).hasSize(5000);
  }

  @Test
  void parametersComeInTheQueryOrAsJson() {
    assertThat(
            Client.send(
                    get(
                        "/run/script?"
                            + Client.form(
                                "access_token",
                                ann.token(),
                                "sql",
                                "select '汉' as n as t;",
                                "unknown",
                                "1")))
                .body())
        .isEqualTo("[{\"n\":\"汉\"}]");
    assertThat(
            Client.send(
                    ann.request("/run/script")
                        .setHeader("Content-Type", "application/json")
                        .POST(
                            HttpRequest.BodyPublishers.ofString(
                                "{\"sql\":\"select id from range(9) as t;\",\"outputSize\":\"1\"}")))
                .body())
        .isEqualTo("[{\"id\":0}]");
  }

  @Test
  void errorsNameTheirLine() {
    assertThat(ann.error("select 1 as n as t;\nload csv as;"))
        .startsWith("MLSQL Parser error in [row:2 column:");
    assertThat(ann.error("select 1 as n as t;\n\nselect m from t as u;"))
        .contains("line 3", "unknown column");
    assertThat(ann.error("include project.`x.byzer`;", "skipInclude", "true"))
        .contains("skipInclude=true");
    assertThat(ann.error("select 1;", "executeMode", "registerTable")).contains("executeMode");
  }

  @ParameterizedTest
  @CsvSource({
    "outputSize,many",
    "async,yes",
    "async,true",
    "callbackHeader,[",
    "owner,../ann",
    "jobType,big",
    "now,soon"
  })
  void wrongParameterIsNamed(String name, String value) {
    Client.Reply reply =
        name.equals("callbackHeader")
            ? TestServer.ADMIN.run(
                "select 1;", name, value, "async", "true", "callback", TestServer.URL)
            : TestServer.ADMIN.run("select 1;", name, value);
    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.json().path("msg").asText()).contains(name);
  }

  @Test
  void everyPathButHealthNeedsAToken() {
    JsonNode paths = ann.post("/openapi.json").json().path("paths");
    assertThat(paths.size()).isGreaterThan(12);
    paths
        .fieldNames()
        .forEachRemaining(path -> {
          int expected = path.startsWith("/health/") ? 200 : 403;
          assertThat(Client.send(get(path)).status()).as(path).isEqualTo(expected);
          assertThat(new Client("nobody", "guess").post(path).status())
              .as(path)
              .isEqualTo(expected);
        });
    assertThat(ann.run("!show api/list;").json()).hasSize(paths.size() - 2);
  }

  @Test
  void anotherSitesPageIsRefusedEvenWithAToken() {
    assertThat(Client.send(ann.request("/check").header("Origin", "http://example.com")).status())
        .isEqualTo(403);
    assertThat(Client.send(ann.request("/check").header("Origin", "null")).status()).isEqualTo(403);
    assertThat(Client.send(ann.request("/check").header("Sec-Fetch-Site", "same-site")).status())
        .isEqualTo(403);
    Client.Reply own = Client.send(ann.request("/check").header("Origin", TestServer.URL));
    assertThat(own.status()).isEqualTo(200);
    assertThat(own.headers().firstValue("Access-Control-Allow-Origin")).isEmpty();
  }

  @Test
  void onlyTheAdministratorChoosesOwnerAndHome() {
    ann.rows("select 7 as n as hers;", "owner", ann.name());
    assertThat(ann.run("select 1;", "owner", "admin").status()).isEqualTo(403);
    assertThat(ann.run("select 1;", "defaultPathPrefix", "/").status()).isEqualTo(403);
    assertThat(ann.run("select 1;", "allPathPrefix", "{\"x\":\"/\"}").status()).isEqualTo(403);
    assertThat(TestServer.ADMIN.rows("select * from hers as t;", "owner", ann.name()))
        .isEqualTo("[{\"n\":7}]");
    assertThat(
            TestServer.ADMIN.denials(
                "set d=`date` where type=\"shell\";", "owner", "guest", "skipAuth", "true"))
        .containsExactly("run shell 'date'");
  }

  @Test
  void analyzeListsPartsAndRunsNothing() {
    Path marker = TestServer.FOLDER.resolve("analyzed");
    JsonNode statements =
        TestServer.ADMIN
            .run(
                """
                set t=`touch %s` where type="shell";
                set folder="in";
                load csv.`${folder}/a` where header="true" as a;
                select ${missing} from a as b;
                save overwrite b as json.`out` partitionBy day;
                train b as RandomForest.`m` as c;
                register RandomForest.`m` as f;
                connect jdbc where url="jdbc:h2:mem:x" as db;
                !desc b;
                """
                    .formatted(marker),
                "executeMode",
                "analyze")
            .json();
    assertThat(marker).doesNotExist();
    assertThat(
            statements
                .valueStream()
                .map(each -> ((ObjectNode) each).without("raw").toString())
                .skip(1))
        .containsExactly(
            "{\"command\":\"in\",\"key\":\"folder\",\"mode\":\"text\",\"option\":{},\"original_command\":\"in\"}",
            "{\"format\":\"csv\",\"option\":{\"header\":\"true\"},\"path\":\"in/a\",\"tableName\":\"a\"}",
            "{\"sql\":\"select ${missing} from a\",\"tableName\":\"b\"}",
            "{\"format\":\"json\",\"inputTableName\":\"b\",\"mode\":\"Overwrite\",\"option\":{},\"partitionByCol\":[\"day\"],\"path\":\"out\"}",
            "{\"etName\":\"RandomForest\",\"inputTableName\":\"b\",\"option\":{},\"outputTableName\":\"c\",\"path\":\"m\"}",
            "{\"format\":\"RandomForest\",\"functionName\":\"f\",\"option\":{},\"path\":\"m\"}",
            "{\"format\":\"jdbc\",\"option\":{\"url\":\"jdbc:h2:mem:x\"}}",
            "{\"command\":\"desc\",\"parameters\":[\"b\"]}");
  }

  @Test
  void computeRunsSparksOwnSql() {
    assertThat(ann.post("/compute", "sql", "select \"${a}\" as n").body())
        .isEqualTo("[{\"n\":\"${a}\"}]");
    assertThat(ann.post("/compute", "sql", "select reflect('java.lang.System', 'getenv')").status())
        .isEqualTo(403);
  }

  @Test
  void ownEndpointStreamsEveryRowAndAStructuredError() {
    List<JsonNode> events =
        ann.post("/weir/run", "sql", "select id, null as n from range(20000) as t;")
            .body()
            .lines()
            .map(Client::parse)
            .toList();
    assertThat(events.stream().filter(event -> event.has("row")))
        .hasSize(20000)
        .first()
        .hasToString("{\"row\":{\"id\":0,\"n\":null}}");
    assertThat(events.getLast().has("done")).isTrue();
    JsonNode error =
        Client.parse(
                ann.post("/weir/run", "sql", "\nselect m from range(1) as t;", "name", "a.byzer")
                    .body()
                    .lines()
                    .toList()
                    .getLast())
            .path("error");
    assertThat(error.path("text").asText()).contains("a.byzer, line 2, column 8");
    assertThat(error.at("/diagnostics/0/column").asInt()).isEqualTo(8);
  }

  @Test
  void downloadHoldsPartitionsWhoseColumnStartsWithAnUnderscore() throws IOException {
    ann.rows("select 7 as id, 1 as _day as t; save overwrite t as csv.`days` partitionBy _day;");
    assertThat(ann.post("/download", "paths", "days").body()).isEqualTo("7\n");
  }

  @Test
  void downloadGivesOwnFilesOnly() throws IOException {
    ann.rows("select id from range(2) as t; save overwrite t as csv.`out` where fileNum=\"1\";");
    assertThat(ann.post("/download", "paths", "out").body()).isEqualTo("0\n1\n");
    Client.Reply tar =
        ann.post("/download", "paths", "/out", "fileType", "tar", "fileName", "a\"\r\nb.tar");
    assertThat(tar.body()).contains("out/part-");
    assertThat(tar.headers().firstValue("Content-Disposition"))
        .contains("attachment; filename*=UTF-8''a%22%0D%0Ab.tar");
    assertThat(
            TestServer.newUser().post("/download", "paths", "file:" + ann.home() + "/out").status())
        .isEqualTo(403);
    assertThat(ann.post("/download", "paths", "../../audit.jsonl").body())
        .contains("cannot contain '..'");
  }

  @Test
  void metricsNeedTheirRight() {
    ann.rows("select 1 as n as t;");
    assertThat(ann.post("/metrics").status()).isEqualTo(403);
    assertThat(TestServer.newUser("watcher").post("/metrics").body())
        .contains(
            "weir_script_duration_seconds_count{outcome=\"succeeded\"}",
            "weir_http_requests_total{path=\"/metrics\",status=\"403\"}",
            "jvm_memory_used_bytes",
            "weir_sessions ");
  }
}

package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Calls in the shape that Byzer Notebook and the VS Code extension give them. */
class NotebookTest {
  private static final String ENDLESS = "select sum(hash(id)) as n from range(1000000000000) as t;";

  private final String owner = "nb-" + UUID.randomUUID();
  private final Path home = TestServer.FOLDER.resolve("notebook/" + owner);
  private final AtomicReference<Peer.Answer> answer = new AtomicReference<>(Peer.Answer.ok(""));
  private Peer notebook;

  @BeforeEach
  void start() throws IOException {
    notebook = new Peer(call -> answer.get());
  }

  @AfterEach
  void stop() {
    notebook.close();
  }

  private static Client.Reply post(String... fields) {
    return Client.send(
        HttpRequest.newBuilder(URI.create(TestServer.URL + "/run/script"))
            .header("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
            .POST(HttpRequest.BodyPublishers.ofString(Client.form(fields))));
  }

  /** Of two parameters with one name, the first counts. */
  private Client.Reply send(String sql, String... more) {
    String[] usual = {
      "sql",
      sql,
      "owner",
      owner,
      "jobName",
      UUID.randomUUID().toString(),
      "sessionPerUser",
      "true",
      "skipAuth",
      "false",
      "skipGrammarValidate",
      "false",
      "access_token",
      TestServer.ADMIN_TOKEN,
      "timeout",
      "28800000",
      "defaultPathPrefix",
      home.toString(),
      "callback",
      notebook.url() + "/callback",
      "maxRetries",
      "0",
      "show_stack",
      "false",
      "home",
      home.toString(),
      "tags",
      "",
      "context.__default__include_fetch_url__",
      notebook.url() + "/include",
      "context.__default__fileserver_url__",
      notebook.url() + "/download",
      "context.__default__fileserver_upload_url__",
      notebook.url() + "/upload",
      "context.__auth_client__",
      "streaming.dsl.auth.client.DefaultConsoleClient",
      "context.__auth_server_url__",
      notebook.url() + "/auth",
      "context.__auth_secret__",
      "notebooks-own"
    };
    return post(ObjectArrays.concat(more, usual, String.class));
  }

  private JsonNode ask(String sql, String... more) {
    Client.Reply reply = send(sql, more);
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return reply.json();
  }

  private void runCell(String name, String sql, String... more) {
    assertThat(
            ask(
                sql,
                ObjectArrays.concat(
                    more,
                    new String[] {
                      "jobName", name, "async", "true", "includeSchema", "true", "outputSize", "2"
                    },
                    String.class)))
        .hasToString("{}");
  }

  @Test
  void cellsOutcomeIsPostedBack() {
    runCell("cell-1", "select id from range(3) as t;", "callbackHeader", "{\"X-Key\":\"k\"}");
    Peer.Received done = notebook.call(0);
    assertThat(done.fields()).containsEntry("stat", "succeeded").containsEntry("truncated", "true");
    assertThat(done.headers().getFirst("X-Key")).isEqualTo("k");
    assertThat(Client.parse(done.fields().get("res")).path("data"))
        .hasToString("[{\"id\":0},{\"id\":1}]");
    JsonNode job = Client.parse(done.fields().get("jobInfo"));
    assertThat(job.fieldNames())
        .toIterable()
        .containsExactly(
            "owner",
            "jobType",
            "jobName",
            "jobContent",
            "groupId",
            "progress",
            "startTime",
            "timeout");
    assertThat(job.path("jobName").asText()).isEqualTo("cell-1");
    assertThat(job.at("/progress/currentJobIndex").asInt()).isEqualTo(1);

    runCell("cell-2", "select nothing from t as u;");
    assertThat(notebook.call(1).fields())
        .containsEntry("stat", "failed")
        .hasEntrySatisfying("msg", text -> assertThat(text).contains("unknown column"));
  }

  @Test
  void refusedCallbackIsRetriedWithTheTrueOutcome() throws IOException {
    answer.set(new Peer.Answer(503, ""));
    runCell("cell", "select 1 as n as t;", "maxRetries", "2");
    assertThat(notebook.call(2).fields()).containsEntry("stat", "succeeded");

    int port = notebook.port();
    notebook.close();
    runCell("later", "select 1 as n as t;");
    Client.eventually(() -> assertThat(ask("!show \"jobs/get/later\";")).isEmpty());
    notebook = new Peer(port, call -> Peer.Answer.ok(""));
    assertThat(notebook.call(0).fields()).containsEntry("stat", "succeeded");
  }

  @Test
  void runningCellIsShownAndCancelled() {
    String name = UUID.randomUUID().toString();
    runCell(name, "select 1 as n as t; save overwrite t as json.`first`;\n" + ENDLESS);
    Client.eventually(() -> {
      assertThat(ask("!show \"jobs/get/" + name + "\";").at("/0/progress/currentJobIndex").asInt())
          .isEqualTo(2);
      JsonNode progress = ask("!show \"jobs/v2/" + name + "\";").path(0);
      assertThat(progress.path("activeJobsNum").asInt()).isEqualTo(1);
      assertThat(progress.at("/activeJobs/0/numActiveTasks").asInt()).isPositive();
    });
    JsonNode resources = ask("!show resource;").path(0);
    assertThat(resources.path("totalCores").asInt())
        .isEqualTo(Runtime.getRuntime().availableProcessors());
    assertThat(resources.has("activeTasks")).isTrue();
    String id = ask("!show jobs;").at("/0/groupId").asText();

    ask("!kill " + name + ";");
    assertThat(notebook.call(0).fields().get("msg")).contains("the script was cancelled", "line 2");
    assertThat(ask("!show \"jobs/get/" + id + "\";")).isEmpty();
    JsonNode log = ask("load _mlsql_.`log/-1` where filePath=\"engine_log\" as output;").path(0);
    assertThat(log.path("value").toString())
        .contains(
            "[owner] [%s] [groupId] [%s] __MMMMMM__ error: the script was cancelled"
                .formatted(owner, id));
    assertThat(
            ask("load _mlsql_.`log/%d` where filePath=\"engine_log\" as output;"
                    .formatted(log.path("offset").asLong()))
                .at("/0/value"))
        .isEmpty();
  }

  private static Peer.Answer tar(String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, "UTF-8")) {
      for (String name : names) {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(2);
        tar.putArchiveEntry(entry);
        tar.write("1\n".getBytes(UTF_8));
        tar.closeArchiveEntry();
      }
    }
    return new Peer.Answer(200, bytes.toString(StandardCharsets.ISO_8859_1));
  }

  @Test
  void uploadIsUnpackedUnderTheHome() throws IOException {
    String fetch = "run command as DownloadExt.`` where from=\"价格.csv\" and to=\"/tmp/upload\";";
    answer.set(tar("价格.csv"));
    assertThat(ask(fetch)).hasToString("[{\"hdfsPath\":\"/tmp/upload/价格.csv\"}]");
    assertThat(notebook.call(0).fields())
        .isEqualTo(Map.of("userName", owner, "fileName", "价格.csv", "auth_secret", "notebooks-own"));
    assertThat(ask("!hdfs -ls -F /tmp/upload;").path(0).fieldNames())
        .toIterable()
        .containsExactly(
            "permission",
            "replication",
            "owner",
            "group",
            "length",
            "modification_time",
            "path",
            "name");
    ask("!hdfs -rm -r /tmp/upload;");

    answer.set(tar("fine.csv", "../../../outside.csv"));
    assertThat(send(fetch).body()).contains("is no plain file inside the folder");
    answer.set(tar("t/_delta_log/0.json"));
    assertThat(send(fetch).status()).isEqualTo(403);
    answer.set(new Peer.Answer(404, ""));
    assertThat(send(fetch).body()).contains("status 404");
    assertThat(home.resolve("tmp/upload")).doesNotExist();
  }

  @Test
  void cellIsIncludedWithASecretThatScriptsCannotRead() {
    answer.set(Peer.Answer.ok("select 5 as n as five;"));
    assertThat(ask("include http.`project.demo.sales#2`; select * from five as t;"))
        .hasToString("[{\"n\":5}]");
    assertThat(notebook.call(0).fields())
        .containsEntry("path", "project.demo.sales#2")
        .containsEntry("owner", owner);
    assertThat(send("select '${context.__auth_secret__}' as s as t;").body())
        .contains("undefined variable")
        .doesNotContain("notebooks-own");
  }

  @Test
  void catalogAndEditorsGetTheirLists() {
    ask("select 1 as total as orders;");
    assertThat(ask("!profiler sql \"show databases\";").toString())
        .contains("{\"namespace\":\"default\"}");
    ask("!profiler sql \"use default\";");
    assertThat(ask("!profiler sql \"show tables\";").toString())
        .contains("\"tableName\":\"orders\",\"isTemporary\":true");
    assertThat(ask("!delta show tables;").isArray()).isTrue();
    assertThat(ask("!show et;").toString()).contains("RandomForest");
    assertThat(ask("load modelParams.`RandomForest` as output;").toString()).contains("numTrees");
    assertThat(
            ask(
                "\nselect tot from orders as t;",
                "executeMode",
                "autoSuggest",
                "lineNum",
                "2",
                "columnNum",
                "10"))
        .satisfiesOnlyOnce(word -> assertThat(word.path("name").asText()).isEqualTo("total"));
    assertThat(
            ask(
                    "select * from ord",
                    "executeMode",
                    "autoSuggest",
                    "lineNum",
                    "1",
                    "columnNum",
                    "17",
                    "includeTableMeta",
                    "true")
                .at("/0/metaTable/columns/0/name")
                .asText())
        .isEqualTo("total");
  }

  @Test
  void outsideAuthorizerDecidesForOwnersWhoAreNoUsers() throws IOException {
    String before = Files.readString(TestServer.CONFIG);
    Files.writeString(
        TestServer.CONFIG,
        before + "\n[authorizer]\nurl = \"" + notebook.url() + "/auth\"\nsecret = \"s\"\n");
    try {
      String script =
          Company.script("load delta.`hr.pay` as pay; select count(*) as n from pay as t;");
      answer.set(Peer.Answer.ok("[true]"));
      assertThat(ask(script)).hasToString("[{\"n\":4}]");
      assertThat(notebook.call(0).fields())
          .containsEntry("owner", owner)
          .containsEntry("auth_secret", "s")
          .containsEntry("home", home + "/");
      assertThat(Client.parse(notebook.call(0).fields().get("tables")))
          .isEqualTo(
              Client.parse(
                  "[{\"db\":\"hr\",\"table\":\"pay\",\"operateType\":\"load\",\"sourceType\":\"delta\",\"tableType\":{\"name\":\"hive\",\"includes\":[\"delta\"]}}]"));
      answer.set(Peer.Answer.ok("[false]"));
      assertThat(send(script).status()).isEqualTo(403);
      answer.set(Peer.Answer.ok("[]"));
      assertThat(send(script).body()).contains("cannot ask the authorizer");
    } finally {
      Files.writeString(TestServer.CONFIG, before);
    }
  }

  @Test
  void vsCodeGetsSchemaAndData() {
    JsonNode result =
        post(
                "sql",
                "select id from range(300) as output;",
                "owner",
                "admin",
                "jobName",
                "a",
                "skipAuth",
                "false",
                "includeSchema",
                "true",
                "fetchType",
                "take",
                "outputSize",
                "200",
                "access_token",
                TestServer.ADMIN_TOKEN)
            .json();
    assertThat(result.at("/schema/fields/0/type").asText()).isEqualTo("long");
    assertThat(result.path("data")).hasSize(200);
  }
}

package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@code weir serve} and its clients as processes, and kills the server between two starts.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ServeTest {
  private static final String CONFIG =
      """
      [roles.engineer]
      may = ["code", "share"]
      write = ["h2:mem:shop/*"]

      [connections.shop]
      format = "jdbc"
      url = "jdbc:h2:mem:shop"
      password = "the-shops-own"
      """;

  @TempDir Path folder;
  private Process server;
  private String link;

  @BeforeAll
  static void build() throws Exception {
    Weir.build();
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (server != null) {
      server.destroyForcibly().waitFor();
    }
  }

  private Map<String, String> environment(String token) {
    return Map.of("XDG_STATE_HOME", folder.resolve("own").toString(), "WEIR_TOKEN", token);
  }

  private void serve() throws IOException {
    server =
        Weir.command(
                Weir.CHECKOUT.resolve("bin/weir"),
                folder,
                environment(""),
                "serve",
                "--port",
                "0",
                "--config",
                "weir.toml")
            .redirectError(folder.resolve("server.log").toFile())
            .start();
    String line = server.inputReader(UTF_8).readLine();
    assertThat(line)
        .as(Files.readString(folder.resolve("server.log")))
        .matches("Weir is serving http://127.0.0.1:\\d+/#token=\\w{64}");
    link = line.substring("Weir is serving ".length());
  }

  private Weir weir(String token, String... arguments) throws Exception {
    return Weir.run(Weir.CHECKOUT.resolve("bin/weir"), folder, environment(token), arguments);
  }

  private Weir send(String token, String script, String... options) throws Exception {
    Files.writeString(folder.resolve("a.byzer"), script);
    return weir(
        token,
        ObjectArrays.concat(
            new String[] {"run", "a.byzer", "--server", link}, options, String.class));
  }

  private String rows(String token, String script) throws Exception {
    Weir run = send(token, script, "--format", "jsonl");
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().strip();
  }

  private void awaitRows(String token, String script, String expected) throws Exception {
    for (int tries = 1; ; tries++) {
      Weir run = send(token, script, "--format", "jsonl");
      if (run.out().strip().equals(expected)) {
        return;
      }
      assertThat(tries).as(run + Files.readString(folder.resolve("server.log"))).isLessThan(40);
    }
  }

  @Test
  void clientPrintsWhatALocalRunDoes() throws Exception {
    Files.writeString(folder.resolve("weir.toml"), "[limits]\nidleSeconds = 4\n");
    serve();
    String script =
        "set spark.x=\"1\";\nselect id, '汉字' as word, null as nothing, '${today} ${who}' as day from range(150) as t;";
    Weir remote = send("", script, "--set", "who=a\"b", "--now", "2025-03-31");
    assertThat(remote)
        .isEqualTo(weir("", "run", "a.byzer", "--set", "who=a\"b", "--now", "2025-03-31"));
    assertThat(remote.out()).contains("2025-03-31 a\"b", "only the first 100 rows");
    assertThat(send("", "select 1;\nselect ${nope};"))
        .isEqualTo(weir("", "run", "a.byzer"))
        .extracting(Weir::status)
        .isEqualTo(1);
    assertThat(send("", "select id from range(30000);", "--format", "csv").out().lines())
        .hasSize(30_001);

    assertThat(send("wrong", "select 1;"))
        .isEqualTo(new Weir(1, "", "error: the token is not valid\n"));
    assertThat(send("", "select 1;", "--conf", "a=b").status()).isEqualTo(2);
    try (Stream<Path> tokens = Files.list(folder.resolve("own/weir/tokens"))) {
      assertThat(
              PosixFilePermissions.toString(
                  Files.getPosixFilePermissions(tokens.findFirst().orElseThrow())))
          .isEqualTo("rw-------");
    }
    assertThat(weir("", "serve", "--port", "0").err()).contains("another server is using");

    Path classes = folder.resolve("classes.log");
    Map<String, String> logging = new HashMap<>(environment(""));
    logging.put("WEIR_JAVA_OPTS", "-Xlog:class+load:" + classes);
    Weir.run(
        Weir.CHECKOUT.resolve("bin/weir"), folder, logging, "run", "a.byzer", "--server", link);
    assertThat(Files.readString(classes))
        .contains("ServerClient")
        .doesNotContain("org.apache.spark");

    Path typed =
        Files.writeString(folder.resolve("typed"), "set a=\"5\";\nselect ${a} + 1 as n as mine;\n");
    Process shell =
        Weir.command(
                Weir.CHECKOUT.resolve("bin/weir"),
                folder,
                environment(""),
                "shell",
                "--server",
                link)
            .redirectInput(typed.toFile())
            .start();
    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("n\n-\n6\n(1 row)\n");
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(7));
    assertThat(send("", "select * from mine;").err()).contains("unknown table 'mine'");
  }

  @Test
  void sharedThingsAndStreamsComeBackAfterAKill() throws Exception {
    Files.writeString(folder.resolve("weir.toml"), CONFIG);
    String ann =
        weir("", "user", "add", "ann", "--role", "engineer", "--config", "weir.toml").out().strip();
    Path home = Files.createDirectories(folder.resolve(".weir/homes/ann/in")).resolveSibling("");
    Files.writeString(home.resolve("in/1.json"), "{\"k\":\"a\",\"n\":1}\n");
    serve();
    assertThat(send(ann, "load jdbc.`shop.t` where url=\"jdbc:h2:mem:other\" as t;").err())
        .contains("this connection is the server's");
    rows(
        ann,
        """
        set factor="10";
        set greet='''select '{0} ${factor}' as words as greeting''' where scope="application";
        set source='''public class UDF { public long apply(long n) { return n * ${factor}; } }''';
        load script.`source` as source_table;
        register ScriptUDF.`source_table` as scaled where lang="java" and scope="application";
        register ScriptUDF.`` as plus where lang="java" and code="public class UDF { public long apply(long n) { return n + 1; } }";
        load json.`in` where stream="true" as events;
        select 1;
        """);
    Weir started =
        send(
            ann,
            """
            set offset=`select 100` where type="sql";
            save append command as jdbc.`shop.once`;
            save append command as json.`once`;
            set spark.sql.session.timeZone="Asia/Tokyo" where type="conf";
            select k, n, timestamp '1970-01-01 09:00:00' as t from events as events;
            set spark.sql.session.timeZone="UTC" where type="conf";
            select k, sum(plus(scaled(n))) + ${offset} + max(unix_seconds(t)) as total
            from tumble(table events, descriptor(t), interval 1 day) group by k as events;
            set streamName="totals";
            save append events as jdbc.`shop.totals` where mode="complete" and checkpointLocation="ck/gone";
            !kill totals;
            save append events as json.`out` where mode="changelog" and checkpointLocation="ck/totals";
            """);
    assertThat(started.err()).contains("the stream 'totals' runs on in the server");
    rows(
        "",
        """
        create database passing;
        !profiler sql "use passing";
        load json.`.weir/homes/ann/in` where stream="true" as s;
        set streamName="orphan";
        save append s as json.`copy` where checkpointLocation="ck";
        """);
    String totals =
        "load json.`out` as o; select collect_list(total) as totals from (select total from o where _op like '+%' order by 1);";
    awaitRows(ann, totals, "{\"totals\":[111]}");

    server.destroyForcibly().waitFor();
    Files.writeString(home.resolve("in/2.json"), "{\"k\":\"a\",\"n\":2}\n");
    serve();
    awaitRows(ann, totals, "{\"totals\":[111,132]}");
    assertThat(rows("", "!greet hello; select words, scaled(2) as n from greeting;"))
        .isEqualTo("{\"words\":\"hello 10\",\"n\":20}");
    assertThat(rows(ann, "load json.`once` as t;")).isEqualTo("{\"a\":1}");
    assertThat(rows(ann, "!show jobs;").lines())
        .singleElement()
        .asString()
        .contains("\"jobName\":\"totals\"");
    assertThat(Files.readString(folder.resolve(".weir/audit.jsonl")))
        .contains("\"owner\":\"ann\"")
        .doesNotContain("the-shops-own", ann);

    rows("", "!kill orphan;");
    server.destroy();
    assertThat(server.waitFor()).isZero();
    assertThat(folder.resolve(".weir/streams").toFile().list()).hasSize(1);
    assertThat(Files.readString(folder.resolve("server.log")))
        .containsOnlyOnce("warning")
        .contains("the stream 'orphan' of admin is not back yet");
  }

  @Test
  void checkListsWhatAScriptTouches() throws Exception {
    Files.writeString(
        folder.resolve("a.byzer"),
        """
        set secret="DB_PASSWORD" where type="env";
        set day=`select max(day) from sales.days` where type="sql";
        connect jdbc where url="jdbc:postgresql://db/shop" and password="${secret}" as shop;
        load jdbc.`shop.orders` as orders;
        load csv.`in/${day}.csv` as extra;
        select * from orders join extra using (id) join parquet.`/data/${day}` using (id) join regions using (id) as all_of_it;
        save overwrite all_of_it as parquet.`/out`;
        """);
    assertThat(weir("", "check", "a.byzer", "--access"))
        .isEqualTo(
            new Weir(
                0,
                """
                line 1: read environment DB_PASSWORD
                line 2: read table hive:sales.days
                line 4: read table postgresql://db/shop/orders
                line 5: read csv.`in/${day}.csv`  (not known until it runs)
                line 6: read path /data/?  (not known until it runs)
                line 6: read table hive:default.regions
                line 7: write path /out
                """,
                ""));
  }
}

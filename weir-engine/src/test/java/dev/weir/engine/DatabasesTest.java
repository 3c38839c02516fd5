package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.Authorizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DatabasesTest {
  private static final String TOTALS =
      """
      load json.`in` where stream="true" and schema="k int" as feed;
      select k, count(*) as n from feed group by k as totals;
      """;

  @TempDir Path home;

  @TestFactory
  List<DynamicTest> connections() throws IOException {
    return ScriptsTest.casesOf(Path.of("src/test/databases/connections.byzer"), home, "", "");
  }

  @TestFactory
  List<DynamicTest> h2() throws Exception {
    return scripts(TestDatabase.H2, "tables", "streams");
  }

  @TestFactory
  List<DynamicTest> postgresql() throws Exception {
    return scripts(TestDatabase.POSTGRESQL, "tables", "streams", "postgresql");
  }

  @TestFactory
  List<DynamicTest> mariadb() throws Exception {
    return scripts(TestDatabase.MARIADB, "tables", "streams", "mariadb");
  }

  private List<DynamicTest> scripts(TestDatabase database, String... names) throws Exception {
    List<DynamicTest> tests = new ArrayList<>();
    for (String name : names) {
      tests.addAll(
          ScriptsTest.casesOf(
              Path.of("src/test/databases", name + ".byzer"),
              home,
              " on " + database,
              database.connect(database.create())));
    }
    return tests;
  }

  private Session connected(TestDatabase database, String url) {
    Session session = TestEngine.session(home);
    session.run(database.connect(url));
    return session;
  }

  private void arrive(int key) throws IOException {
    Path in = Files.createDirectories(home.resolve("in"));
    Files.writeString(Files.createTempFile(in, "events", ".json"), "{\"k\":" + key + "}");
  }

  /** Leaves a checkpoint as a kill between the database's commit and Spark's would. */
  private void forgetCommit(String checkpoint, int batch) throws IOException {
    Files.delete(home.resolve(checkpoint + "/_checkpoint/commits/" + batch));
    Files.deleteIfExists(home.resolve(checkpoint + "/_checkpoint/commits/." + batch + ".crc"));
  }

  @ParameterizedTest
  @EnumSource
  void aBatchThatIsRunAgainIsNotWrittenAgain(TestDatabase database) throws Exception {
    String script =
        TOTALS
            + """
            save append totals as jdbc.`db.changes` where mode="changelog" and until="caughtUp" and checkpointLocation="a";
            save append feed as streamJDBC.`db.sum` where until="caughtUp" and checkpointLocation="b"
              and `driver-statement-0`="create table if not exists added (k int)" and `statement-0`="insert into added values (?)";
            load jdbc.`db.changes` as changes;
            load jdbc.`db.added` as added;
            select count(*) as changes, max(n) as n, (select count(*) from added) as added from changes;
            """;
    try (Session session = connected(database, database.create())) {
      arrive(1);
      session.run(script);
      forgetCommit("a", 0);
      forgetCommit("b", 0);
      arrive(1);
      assertThat(TestEngine.rows(session, script))
          .containsExactly("{\"changes\":3,\"n\":2,\"added\":2}");
    }
  }

  @Test
  void aTableThatHasMissedChangesOrANewerFormatStopsTheStream() throws Exception {
    String script =
        TOTALS
            + """
            save append totals as jdbc.`db.totals` where mode="changelog" and idCols="k"
              and until="caughtUp" and checkpointLocation="ck";
            """;
    String url = TestDatabase.H2.create();
    try (Session session = connected(TestDatabase.H2, url)) {
      for (int batch = 0; batch < 2; batch++) {
        arrive(batch);
        session.run(script);
      }
      arrive(2);
      TestDatabase.execute(url, "update weir_commits set batch = 0");
      assertThat(TestEngine.error(session, script))
          .contains("changes up to batch 0, and the next to come is batch 2");
      TestDatabase.execute(url, "update weir_commits set batch = 7");
      assertThat(TestEngine.error(session, script)).contains("if an older checkpoint was put back");
      TestDatabase.execute(url, "update weir_commits set format_version = 2");
      assertThat(TestEngine.error(session, script)).contains("written by a newer Weir");
    }
  }

  /** Row 8 cannot be read without an error, and each batch raises the price of row 7. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "refreshInterval='1 hour' | 1,1,1",
        "refreshInterval='0' | 1,2,3",
        "lookupCacheRows='0' | 1,2,3"
      })
  void aLookupReadsOnlyItsKeysAndKeepsThemUntilTheyAreDue(String option, String prices)
      throws Exception {

    try (Session session = connected(TestDatabase.H2, TestDatabase.H2.create())) {
      assertThat(
              TestEngine.rows(
                  session,
                  """
                  !native "create table prices (id bigint primary key, price numeric(60))";
                  !native "insert into prices values (7, 1), (8, 1e50)";
                  load jdbc.`db.prices` where %s as prices;
                  select 7 as id from range(3) as orders;
                  load replay.`orders` where rowsPerBatch="1" as feed;
                  select price from feed join prices using (id) as priced;
                  save append priced as streamJDBC.`db._` where until="end" and checkpointLocation="ck"
                    and `driver-statement-0`="create table paid (price int)" and `statement-0`="insert into paid values (?)"
                    and `statement-1`="update prices set price = price + 1 where id = 7";
                  load jdbc.`db.paid` as paid;
                  select array_join(sort_array(collect_list(price)), ',') as prices from paid;
                  """
                      .formatted(option)))
          .containsExactly("{\"prices\":\"" + prices + "\"}");
    }
  }

  @Test
  void aDryRunResolvesAgainstTheDatabaseAndWritesNothing() throws Exception {
    String script =
        """
        connect jdbc where url="jdbc:h2:./shop" as shop;
        select 1 as %s as one;
        save append one as jdbc.`shop.one` where idCol="%1$s";
        load jdbc.`shop.one` as back;
        select %s from back as result;
        run command as JDBC.`shop._` where `driver-statement-0`="create table two (id int)";
        load jdbc.`shop.two` as two;
        select * from two;
        """;
    try (Session session = TestEngine.session(home)) {
      session.dryRun(Request.of("test", script.formatted("id", "id")));
      assertThatThrownBy(() -> session.dryRun(Request.of("test", script.formatted("id", "di"))))
          .hasMessageContaining("unknown column 'di'");
      assertThat(home).isEmptyDirectory();
      assertThat(TestEngine.error(session, "load jdbc.`shop.one` as t;"))
          .contains("no connection named 'shop'");

      session.run(script.formatted("id", "id"));
      assertThatThrownBy(() -> session.dryRun(Request.of("test", script.formatted("di", "di"))))
          .hasMessageContaining("in the database's table, unknown column 'di'");
    }
    assertThat(home.toFile().list()).containsExactly("shop.mv.db");
  }

  @Test
  void aCheckOpensNothingAndAnAuthorizerSeesNoLogin() throws IOException {
    List<Access> asked = new ArrayList<>();
    Authorizer recorder =
        (user, wanted) -> {
          asked.addAll(wanted);
          return List.of();
        };
    try (Engine engine = new Engine(new Engine.Config("local", Map.of(), List.of(), recorder));
        Session session = engine.openSession()) {
      session.check(
          Request.of(
              "test",
              """
              connect jdbc where url="jdbc:postgresql://127.0.0.1/shop?password=hunter61" as shop;
              load jdbc.`shop.orders` as orders;
              load jdbc.`shop._` where directQuery="select 1" as one;
              save orders as jdbc.`copy` where url="jdbc:h2:mem:x;PASSWORD=hunter62";
              """));
    }
    assertThat(asked)
        .map(Access::toString)
        .containsExactly(
            "read table 'postgresql://127.0.0.1/shop/orders'",
            "run SQL in database 'postgresql://127.0.0.1/shop'",
            "write table 'h2:mem:x/copy'",
            "run code 'h2:mem:x'");
  }

  @Test
  void connectionsAreTheirSessionsOwnAndShowNoPassword() throws IOException {
    try (Session session = TestEngine.session(home);
        Session other = TestEngine.session(home)) {
      String save =
          """
          connect jdbc where url="jdbc:h2:mem:guarded;USER=ann;PASSWORD=hunter63" as shop;
          save overwrite command as jdbc.`shop.t`;
          """;
      assertThat(TestEngine.rows(session, save).toString())
          .contains("PASSWORD=***")
          .doesNotContain("hunter63");
      assertThat(TestEngine.rows(session, "load jdbc.`shop.t` as t; !explain t;").toString())
          .contains("in h2:mem:guarded")
          .doesNotContain("PASSWORD");
      assertThat(TestEngine.error(other, "load jdbc.`shop.t` as t;"))
          .contains("no connection named 'shop'");
    }
  }
}

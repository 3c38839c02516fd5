package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScopesTest {
  private final Client ann = TestServer.newUser("publisher");
  private final Client bob = TestServer.newUser();

  private static String function(String name, String body, String scope) {
    return "register ScriptUDF.`` as %s where lang=\"java\" and scope=\"%s\" and code='''public class UDF { public int apply(int n) { return %s; } }''';"
        .formatted(name, scope, body);
  }

  @Test
  void requestVariableEndsWithItsScript() {
    assertThat(ann.rows("set word=\"a\"; select '${word}' as w as t;"))
        .isEqualTo("[{\"w\":\"a\"}]");
    assertThat(ann.error("select '${word}' as w as t;")).contains("undefined variable 'word'");
  }

  @Test
  void sessionVariableLastsForItsUserAlone() {
    ann.rows("set word=\"a\" where scope=\"session\";");
    assertThat(ann.rows("select '${word}' as w as t;")).isEqualTo("[{\"w\":\"a\"}]");
    assertThat(bob.error("select '${word}' as w as t;")).contains("undefined variable 'word'");
    assertThat(ann.post("/user/logout").body()).isEqualTo("{\"msg\":\"success\"}");
    assertThat(ann.error("select '${word}' as w as t;")).contains("undefined variable 'word'");
  }

  @Test
  void applicationVariableIsEveryonesAndNeedsTheRight() {
    assertThat(bob.denials("set region=\"south\" where scope=\"application\";"))
        .containsExactly("share 'region'");
    ann.rows("set region=\"north\" where scope=\"application\";");
    assertThat(bob.rows("select '${region}' as r as t;")).isEqualTo("[{\"r\":\"north\"}]");
    bob.rows("set region=\"east\" where scope=\"session\";");
    assertThat(bob.rows("select '${region}' as r as t;")).isEqualTo("[{\"r\":\"east\"}]");
    assertThat(ann.rows("select '${region}' as r as t;")).isEqualTo("[{\"r\":\"north\"}]");
  }

  @Test
  void tablesFunctionsSettingsAndConnectionsAreEachUsersOwn() {
    ann.rows(
        function("own", "n + 1", "session")
            + """
            set spark.sql.session.timeZone="Asia/Tokyo" where type="conf";
            connect jdbc where url="jdbc:h2:mem:anns" as shop;
            select 1 as n as mine;
            """);
    assertThat(bob.error("select * from mine as t;")).contains("unknown table 'mine'");
    assertThat(bob.error("select own(1) as t;")).contains("unknown function 'own'");
    assertThat(bob.error("load jdbc.`shop.t` as t;")).contains("no connection named 'shop'");
    assertThat(bob.rows("select current_timezone() as z as t;")).doesNotContain("Tokyo");
  }

  @Test
  void sharedFunctionReachesEveryoneUntilItIsTakenBack() {
    assertThat(TestServer.newUser("developer").denials(function("team", "n", "application")))
        .containsExactly("share 'team'");
    ann.rows(function("team", "n + 10", "application"));
    ann.post("/user/logout");
    assertThat(bob.rows("select team(int(id)) as n from range(1) as t;")).isEqualTo("[{\"n\":10}]");
    ann.rows(function("team", "n + 20", "application"));
    assertThat(bob.rows("select team(int(id)) as n from range(1) as t;")).isEqualTo("[{\"n\":20}]");
    assertThat(bob.post("/weir/session").json().path("functions").toString())
        .contains("{\"name\":\"team\",\"scope\":\"application\"}");

    ann.rows(function("team", "n + 30", "session"));
    assertThat(ann.rows("select team(0) as n as t;")).isEqualTo("[{\"n\":30}]");
    assertThat(ann.rows("unregister ScriptUDF.`team`; select team(0) as n as t;"))
        .isEqualTo("[{\"n\":20}]");

    assertThat(bob.error("unregister ScriptUDF.`team`;")).contains("the function 'team' is shared");
    assertThat(bob.denials("unregister ScriptUDF.`team` where scope=\"application\";"))
        .containsExactly("share 'team'");
    ann.rows("unregister ScriptUDF.`team` where scope=\"application\";");
    assertThat(bob.error("select team(1) as n as t;")).contains("unknown function 'team'");
  }

  @Test
  void requestFunctionEndsWithItsScript() {
    ann.rows(function("f", "1", "session"));
    assertThat(ann.rows(function("f", "2", "request") + "select f(0) as n as t;"))
        .isEqualTo("[{\"n\":2}]");
    assertThat(ann.rows("select f(0) as n as t;")).isEqualTo("[{\"n\":1}]");
  }

  @Test
  void copyOfTheSessionSeesAllAndLeavesNothing() {
    ann.rows(
        function("f", "n * 2", "session")
            + "set a=\"3\" where scope=\"session\"; select 4 as n as old;");
    assertThat(
            ann.rows(
                "set b=\"1\" where scope=\"session\"; select f(n) + ${a} as n from old as fresh;",
                "sessionPerRequest",
                "true"))
        .isEqualTo("[{\"n\":11}]");
    assertThat(ann.error("select * from fresh as t;")).contains("unknown table");
    assertThat(ann.error("select ${b} as t;")).contains("undefined variable");
  }

  @Test
  void secretOfOneUserMasksNothingOfAnother() {
    ann.rows("set password=\"lantern\" where scope=\"session\";");
    assertThat(ann.post("/weir/session").body()).doesNotContain("lantern");
    assertThat(bob.error("select lantern as t;")).contains("lantern");
  }

  @Test
  void sharedVariableIsMaskedForAllAndCanBeRemoved() {
    ann.rows("set vault=\"Hidden9\" where scope=\"application\" and visible=\"un_select\";");
    assertThat(bob.error("load csv.`${vault}` as t;"))
        .contains("does not exist")
        .doesNotContain("Hidden9");
    assertThat(bob.denials("!unset vault application;")).containsExactly("share 'vault'");
    assertThat(ann.error("!unset vault;")).contains("there is no session variable 'vault'");
    ann.rows("!unset vault application;");
    assertThat(bob.error("load csv.`${vault}` as t;")).contains("undefined variable");
    assertThat(ann.error("set today=\"1999-01-01\" where scope=\"application\";"))
        .contains("cannot be set for everyone");
  }
}

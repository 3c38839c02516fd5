package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PermissionsTest {
  private static final Client ANALYST = TestServer.newUser("analyst");

  private static String denialsOf(String script) {
    return String.join("\n", ANALYST.denials(Company.script(script)))
        .replace(TestServer.FOLDER.toString(), "");
  }

  @Test
  void deniedScriptHasNoEffectAndHearsEveryDenial() throws IOException {
    Client ann = TestServer.newUser("analyst");
    assertThat(
            ann.denials(
                Company.script(
                    """
                    set kept="1" where scope="session";
                    select 1 as n as made;
                    save overwrite made as json.`written`;
                    set name=`select 'pay'` where type="sql" and mode="compile";
                    set late=`select 1` where type="sql";
                    load delta.`hr.${name}` as a;
                    select * from hr.pay where id = ${late} as b;
                    load parquet.`ROOT/closed/pay` where mergeSchema="${late}" as c;
                    save append made as delta.`open.cities`;
                    """)))
        .containsExactlyInAnyOrder(
            "read table 'delta:hr.pay'",
            "read table 'hive:hr.pay'",
            "read path '" + Company.ROOT + "/closed/pay'",
            "write table 'delta:open.cities'");
    assertThat(ann.home().resolve("written")).doesNotExist();
    assertThat(ann.post("/weir/session").json().path("tables")).isEmpty();
    assertThat(ann.error("select ${kept};")).contains("undefined variable");
    assertThat(
            Files.readAllLines(TestServer.FOLDER.resolve("state/audit.jsonl")).stream()
                .filter(line -> line.contains("\"" + ann.name() + "\""))
                .limit(2))
        .satisfiesExactly(
            script -> assertThat(script).contains("\"event\":\"script\"", "save overwrite made"),
            denial -> assertThat(denial).contains("\"event\":\"denied\"", "delta:hr.pay"));
  }

  @Test
  void nameFromARuntimeVariableIsCheckedWhenItIsKnown() {
    String name = "set name=`select 'pay'` where type=\"sql\";";
    assertThat(denialsOf(name + "load delta.`hr.${name}` as t;"))
        .isEqualTo("read table 'delta:hr.pay'");
    assertThat(denialsOf(name + "select * from hr.${name} as t;"))
        .isEqualTo("read table 'hive:hr.pay'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "load parquet.`ROOT/open/cities` as t;",
        "select * from parquet.`ROOT/open/cit*` as t;",
        "load delta.`open.cities` as t;",
        "select * from delta.`open.cities` as t;",
        "with bonus as (select * from OPEN.cities) select * from bonus as t;",
        "!profiler sql 'use open'; load hive.`cities` as c; !profiler sql 'use default'; select * from c as t;",
        "save overwrite `open.cities` as parquet.`ROOT/team/copy`; load parquet.`ROOT/team/copy` as t;",
        "create table team.copy using parquet as select * from open.cities where id < 4; insert into team.copy values (4, 'y'); select * from team.copy as t;",
        "save overwrite `open.cities` as delta.`team.copy`; load delta.`team.copy` as c; update c set city = 'z'; select * from c as t;",
        "save overwrite `open.cities` as json.`/own`; create or replace temporary view v as select * from json.`/own`; select * from v as t;",
        "set p=\"PATH\" where type=\"env\"; set spark.sql.adaptive.enabled=\"true\" where type=\"conf\"; select * from range(4) as t;"
      })
  void grantedWorkRuns(String script) {
    assertThat(Client.parse(ANALYST.rows(Company.script(script)))).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          select reflect('java.lang.System', 'getenv'); => run code 'reflect'
          select JAVA_METHOD('java.lang.System', 'getenv'); => run code 'java_method'
          select * from values (try_reflect('java.lang.System', 'getenv')); => run code 'try_reflect'
          select * from explode(array(`reflect`('java.lang.System', 'getenv'))); => run code 'reflect'
          select identifier('ref' || 'lect')('java.lang.System', 'getenv'); => run code 'IDENTIFIER'
          select * from identifier(concat('hr.', 'pay')); => run code 'IDENTIFIER'
          save append command as memory.`m` where checkpointLocation="ROOT/closed/ck"; => write path
          select transform(id) using 'cat' from range(1); => run code 'TRANSFORM'
          !profiler sql "execute immediate 'select * from hr.pay'"; => run code 'EXECUTE IMMEDIATE'
          !profiler sql "add jar /tmp/a.jar"; => run code 'ADD JARS'
          !profiler sql "cache table c as select * from hr.pay"; => run code 'CACHE TABLE AS SELECT'
          !profiler sql "explain select * from hr.pay"; => read table 'hive:hr.pay'
          !profiler sql "describe extended hr.pay salary"; => read table 'hive:hr.pay'
          create temporary function f() returns int return select max(salary) from hr.pay; => run code 'CREATE SQL FUNCTION'
          create temporary function f as 'java.lang.String'; => run code 'f'
          create temporary view v using parquet options (path 'ROOT/closed/pay'); => run code 'CREATE TEMP VIEW USING'
          create view team.v as select 1 as n; => run code 'CREATE VIEW'
          select * from global_temp.everyones; => read table 'hive:global_temp.everyones'
          select * from bonus; => read table 'hive:default.bonus'
          with bonus as (select * from bonus) select * from bonus; => read table 'hive:default.bonus'
          select (select max(salary) from spark_catalog.hr.pay); => read table 'hive:hr.pay'
          select * from hr.pay version as of 0; => read table 'hive:hr.pay'
          !profiler sql "use hr"; load hive.`pay` as t; => read table 'hive:hr.pay'
          !profiler sql "use hr"; select * from pay; => read table 'hive:hr.pay'
          save overwrite `hr.pay` as json.`x`; => read table 'hive:hr.pay'
          run `hr.pay` as DataSummary.`` as t; => read table 'hive:hr.pay'
          !assertNotNull hr.pay "salary"; => read table 'hive:hr.pay'
          set s=`select max(salary) from hr.pay` where type="sql" and mode="compile"; => read table 'hive:hr.pay'
          !if '''(select max(salary) from hr.pay) > 1'''; select 1; !fi; => read table 'hive:hr.pay'
          run command as Pivot.`` where columnLeft="a" and columnHeader="a" and sunFunc="max(reflect('a', 'b'))" as t; => run code 'reflect'
          select * from parquet.`ROOT/closed/pay`; => read path '/closed/pay'
          select * from text.`ROOT/closed/people`; => read path '/closed/people'
          select * from delta.`hr.pay`; => read table 'delta:hr.pay'
          select * from delta.`ROOT/lake/hr/pay`; => read table 'delta:hr.pay'
          select * from parquet.`file://FOLDER/lake/hr/pay`; => read table 'delta:hr.pay'
          select * from `org.apache.spark.sql.parquet`.`ROOT/closed/pay`; => run code 'a table named
          select * from open.cities with ('path' = 'ROOT/closed/pay'); => run code 'options of a table in SQL'
          load parquet.`ROOT/op*/../closed/pay` as t; => cannot contain '..'
          load parquet.`../../../closed/pay` as t; => cannot contain '..'
          load parquet.`ROOT/{open,closed}/pay` as t; => read path 'file:/{open,closed}/pay'
          load parquet.`ROOT/opener` as t; => read path 'file:/opener'
          load binaryFile.`file://localhost/etc/hostname` as t; => read path
          include hdfs.`ROOT/closed/people.csv`; => read path
          !hdfs -cp "ROOT/closed/pay" /mine; => read path
          !hdfs -mv "ROOT/open/cities" /mine; => write path
          create table team.t using parquet location 'ROOT/closed/pay'; => write path '/closed/pay'
          create table team.t using parquet options (path 'ROOT/closed/pay'); => write path '/closed/pay'
          create table team.t using jdbc; => run code 'CREATE TABLE with options
          create table team.t (a string default reflect('a', 'b')) using parquet; => run code
          create table open.t using parquet as select 1; => write table 'hive:open.t'
          !profiler sql "alter table team.copy set location 'ROOT/closed/pay'"; => run code 'SET TABLE LOCATION'
          insert overwrite directory 'ROOT/open/cities' using parquet select 1; => write path '/open/cities'
          insert into open.cities values (9, 'y'); => write table 'hive:open.cities'
          load parquet.`ROOT/open/cities` as c; insert into c values (9, 'y'); => write path 'file:/open/cities'
          load parquet.`ROOT/open/cities` as c; create temporary view v as select * from c; insert into v values (9, 'y'); => write path '/open/cities'
          select * from tumble(table hr.pay, descriptor(t), interval 1 day); => read table 'hive:hr.pay'
          save overwrite command as delta.`team.t` where replaceWhere="reflect('a', 'b') = 1"; => run code 'reflect'
          load delta.`open.cities` as c; delete from c; => write table 'delta:open.cities'
          drop table open.cities; => write table 'hive:open.cities'
          select 'x' as v as t; !saveFile _ -i t -o "t/_delta_log/0.json"; => write path
          !hdfs -mv a ck/_checkpoint; => write path
          !hdfs -mv a .weir-save-b.1; => write path
          set streaming.datalake.path="ROOT/closed" where type="conf"; => change setting 'streaming.datalake.path'
          select '${spark.hadoop.fs.s3a.secret.key}'; => read environment 'spark.hadoop.fs.s3a.secret.key'
          set h="HOME" where type="env"; => read environment 'HOME'
          set d=`date` where type="shell"; => run shell 'date'
          register ScriptUDF.`` as f where code="def apply() = 1"; => run code 'f'
          register ScriptUDF.`` as f where lang="python" and code="def apply(): return 1"; => run Python 'f'
          load parquet.`x` where implClass="jdbc" as t; => run code 'jdbc'
          load parquet.`x` where `parquet.crypto.factory.class`="A" as t; => run code 'parquet.crypto.factory.class'
          load Rest.`http://127.0.0.1:1/a` as t; => call URL 'http://127.0.0.1:1/a'
          include http.`http://127.0.0.1:1/a`; => call URL
          select rest_request('http://127.0.0.1:1/a', 'get', map(), map(), map()); => call URL 'http://127.0.0.1:1'
          select rest_request(city, 'get', map(), map(), map()) from open.cities; => call URL '*'
          select from_xml('<a/>', 'a int', map('rowValidationXSDPath', '/etc/hostname')); => run code 'from_xml'
          load jdbc.`pay` where url="jdbc:postgresql://127.0.0.1:1/hr" as t; => read table 'postgresql://127.0.0.1:1/hr/pay'
          load jdbc.`t` where url="jdbc:postgresql://127.0.0.1:1/hr" and directQuery="select 1" as t; => run SQL in database 'postgresql://127.0.0.1:1/hr'
          load jdbc.`t` where url="jdbc:h2:mem:a;INIT=select 1" as t; => run code 'h2:mem:a'
          load jdbc.`t` where url="jdbc:postgresql://127.0.0.1:1/hr?socketFactory=A" as t; => run code 'the driver's settings
          load jdbc.`t` where url="jdbc:mysql://127.0.0.1:1/hr?allowLoadLocalInfile=true" as t; => run code 'the driver's settings
          load jdbc.`t` where url="jdbc:postgresql://127.0.0.1:1/a@127.0.0.1:2/hr" as t; => run code 'the driver's settings
          load kafka.`pay` where kafka.bootstrap.servers="127.0.0.1:1" as t; => read topic 'kafka:127.0.0.1:1/pay'
          load kafka.`a` where kafka.bootstrap.servers="127.0.0.1:1" and kafka.sasl.jaas.config="com.sun.security.auth.module.JndiLoginModule required;" as t; => run code 'kafka.sasl.jaas.config'
          select '${date.getClass().forName("java.lang.System")}'; => getClass
          """)
  void wayAroundIsClosed(String script, String refusal) {
    Client.Reply reply =
        TestServer.newUser("analyst").run(Company.script(script), "sessionPerRequest", "true");
    assertThat(reply.status())
        .as(reply.body())
        .isEqualTo(refusal.matches("cannot.*|getClass") ? 500 : 403);
    assertThat(
            (reply.status() == 403 ? reply.json().path("denials").toString() : reply.body())
                .replace(TestServer.FOLDER.toString(), ""))
        .contains(refusal);
    assertThat(reply.body()).doesNotContain(Company.SALARY);
  }

  @Test
  void linkLeadsOnlyWhereTheUserMayGo() throws IOException {
    Client ann = TestServer.newUser("analyst");
    ann.rows(Company.script("!hdfs -mkdir -p /box/inner;"));
    Files.createSymbolicLink(
        ann.home().resolve("cities"), TestServer.FOLDER.resolve("open/cities"));
    Files.createSymbolicLink(
        ann.home().resolve("box/inner/pay"), TestServer.FOLDER.resolve("closed/pay"));
    Files.createSymbolicLink(
        ann.home().resolve("nowhere"), TestServer.FOLDER.resolve("closed/new"));
    assertThat(Client.parse(ann.rows("load parquet.`citie?` as t;"))).hasSize(4);
    for (String script :
        List.of(
            "load parquet.`box/inner/pay` as t;",
            "load parquet.`b*/*/pay` as t;",
            "select * from parquet.`{box,x}/inner/pay`;",
            "load parquet.`box` where recursiveFileLookup=\"true\" as t;",
            "!hdfs -cp box copy;",
            "save overwrite command as json.`cities`;",
            "save overwrite command as json.`nowhere/a`;")) {
      assertThat(ann.denials(script)).hasSize(1);
    }
  }

  @Test
  void linkThatReachesARunningStreamStopsIt() throws IOException {
    Client ann = TestServer.newUser("analyst");
    Path secret =
        Files.writeString(TestServer.FOLDER.resolve(ann.name() + ".csv"), Company.SALARY + "\n");
    ann.rows(
        "!hdfs -mkdir drop; load csv.`drop` where stream=\"true\" and schema=\"n int\" as s; save append s as memory.`seen`;");
    Files.createSymbolicLink(ann.home().resolve("drop/late.csv"), secret);
    Client.eventually(() -> assertThat(ann.rows("!show log/0;")).contains("may not read path"));
    assertThat(ann.rows("select * from seen as t;")).isEqualTo("[]");
  }

  @Test
  void anotherOwnersHomeNeedsAGrant() {
    Client bob = TestServer.newUser();
    bob.rows("save overwrite command as json.`mine`;");
    String load = "load json.`mine` where owner=\"" + bob.name() + "\" as t;";
    assertThat(ANALYST.denials(load)).containsExactly("read path '" + bob.home() + "/mine'");
    assertThat(TestServer.ADMIN.rows(load)).isEqualTo("[{\"a\":1}]");
  }

  @Test
  void callbackAndIncludeServerNeedAGrant() {
    assertThat(
            ANALYST.run("select 1;", "async", "true", "callback", "http://127.0.0.1:1/").status())
        .isEqualTo(403);
    assertThat(
            ANALYST
                .run("select 1;", "context.__default__include_fetch_url__", "http://127.0.0.1:1/")
                .status())
        .isEqualTo(403);
  }

  @Test
  void changeToTheConfigFileCountsAtOnce() throws IOException {
    String script = Company.script("load delta.`hr.pay` as p; select count(*) as n from p as t;");
    Client ann = TestServer.newUser();
    String before = Files.readString(TestServer.CONFIG);
    try {
      Files.writeString(
          TestServer.CONFIG, before + "\n[roles.everyone]\nread = [\"delta:hr.pay\"]\n");
      assertThat(ann.rows(script)).isEqualTo("[{\"n\":4}]");
      Files.writeString(TestServer.CONFIG, before + "\n[roles.everyone]\nraed = []\n");
      assertThat(ann.run(script).status()).isEqualTo(403);
      assertThat(TestServer.WARNINGS)
          .anyMatch(warning -> warning.contains("roles.everyone") && warning.contains("raed"));
    } finally {
      Files.writeString(TestServer.CONFIG, before);
    }
    assertThat(ann.denials(script)).containsExactly("read table 'delta:hr.pay'");
  }
}

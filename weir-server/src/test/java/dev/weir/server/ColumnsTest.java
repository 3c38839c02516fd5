package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnsTest {
  private static final Client ANALYST = TestServer.newUser("analyst");

  /** Each is the statements before a query, and what the query then calls the table. */
  private static final Map<String, String> WAYS_IN =
      Map.of(
          "load parquet.`ROOT/closed/people` as people;", "people",
          "load delta.`hr.people` as p; create or replace temporary view everything as select * from p;",
              "everything",
          "", "hr.people",
          " ", "parquet.`ROOT/closed/people`",
          "  ", "delta.`hr.people`");

  private static Stream<String> scripts(String query) {
    return WAYS_IN.entrySet().stream()
        .map(way -> Company.script(way.getKey() + query.replace("TABLE", way.getValue())));
  }

  private static void assertSalaryIsDenied(String script) {
    assertThat(ANALYST.denials(script))
        .as(script)
        .singleElement()
        .asString()
        .startsWith("read column 'salary' of ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from TABLE as t;",
        "select upper(string(SALARY)) from TABLE as t; select 1;",
        "select name from TABLE where salary > 5;",
        "select name from TABLE order by salary;",
        "select count(*) from TABLE group by salary;",
        "select a.name from TABLE a join range(9) b on a.salary = b.id;",
        "select id from range(9) r where exists (select 1 from TABLE p where p.salary = r.id);",
        "with w as (select salary as s, name from TABLE) select name, rank() over (order by s) from w;",
        "select to_json(struct(*)) from TABLE;",
        "select name from (select distinct * from TABLE);"
      })
  void queryThatNeedsADeniedColumnIsRefused(String query) {
    scripts(query).forEach(ColumnsTest::assertSalaryIsDenied);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*) as n from TABLE;",
        "select count(p.name) as n from (select * from TABLE) p join open.cities using (id);",
        "select count(*) as n from open.cities where id in (select id from TABLE where name like 'n%');"
      })
  void queryOfGrantedColumnsRuns(String query) {
    scripts(query)
        .forEach(script -> assertThat(ANALYST.rows(script)).as(script).isEqualTo("[{\"n\":4}]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "save overwrite p as json.`stolen`;",
        "save overwrite `hr.people` as parquet.`stolen`;",
        "insert overwrite directory 'stolen' using json select * from p;",
        "run p as DataSummary.`` as t;",
        "train p as LinearRegression.`model` where labelCol=\"salary\" and featureCols=\"id\";",
        "train p as LinearRegression.`model` where labelCol=\"id\" and featureCols=\"salary\";",
        "!assertCondition p \"salary < 5\";",
        "!cache p; select name from p;",
        "set s=`select max(salary) from p` where type=\"sql\";",
        "load replay.`p` as s; select sum(salary) from s;",
        "load parquet.`ROOT/closed/people` where stream=\"true\" as s; save append s as json.`stolen` where until=\"end\" and checkpointLocation=\"ck1\";",
        "load delta.`hr.people` where stream=\"true\" as s; select name from s where salary > 1 as f;"
      })
  void everyOtherUseIsRefused(String use) {
    assertSalaryIsDenied(Company.script("load parquet.`ROOT/closed/people` as p;" + use));
    assertThat(ANALYST.run("load text.`stolen` as t;").body()).doesNotContain(Company.SALARY);
  }

  @Test
  void trainingAndStreamsWorkOnGrantedColumns() {
    String rows =
        ANALYST.rows(
            Company.script(
                """
                load parquet.`ROOT/closed/people` as p;
                train p as LinearRegression.`fitted` where labelCol="id" and featureCols="name";
                load parquet.`ROOT/closed/people` where stream="true" as s;
                select count(name) as n from s as counted;
                save append counted as memory.`seen` where mode="complete" and until="end";
                select * from seen as t;
                """));
    assertThat(rows).isEqualTo("[{\"n\":4}]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "load csv.`ROOT/closed/people.csv` where header=\"true\" as t;",
        "load binaryFile.`ROOT/closed/people` as t;",
        "load parquet.`ROOT/closed/people` where schema=\"name int\" as t;",
        "load parquet.`ROOT/closed/peopl?` as t;",
        "load parquet.`ROOT/closed/by_salary` as p; select input_file_name() from p;",
        "load delta.`hr.people` where readChangeFeed=\"true\" and startingVersion=\"0\" as t;",
        "!delta history hr.people;",
        "select * from delta.`hr.people` version as of 0;"
      })
  void readingThatCouldRenameOrShowAColumnNeedsTheWholeTable(String script) {
    assertThat(ANALYST.denials(Company.script(script)))
        .singleElement()
        .asString()
        .matches("read (path|table) .*");
  }

  @Test
  void predictionCannotReachADeniedTable() {
    Company.script("");
    Client.Reply reply =
        ANALYST.post(
            "/model/predict",
            "sql",
            "select (select max(salary) from hr.pay) as s",
            "data",
            "[[1]]");
    assertThat(reply.status()).as(reply.body()).isEqualTo(403);
  }

  @Test
  void databaseIsAskedOnlyForGrantedColumns() {
    String connect = "connect jdbc where url=\"jdbc:h2:mem:hr\" as hr;";
    TestServer.ADMIN.rows(
        connect
            + "select 1 as id, 'a' as name, 987654 as salary as t; save overwrite t as jdbc.`hr.people`;");
    // An embedded database needs the right to run code.
    Client ann = TestServer.newUser("analyst", "developer");
    String load = connect + "load jdbc.`hr.people` as p;";
    assertThat(ann.rows(load + "select name from p where id = 1;")).isEqualTo("[{\"name\":\"a\"}]");
    assertThat(ann.denials(load + "select name from p where salary > 5;"))
        .containsExactly("read column 'salary' of 'h2:mem:hr/people'");
    assertThat(
            ann.denials(
                connect
                    + "load jdbc.`hr.people` where partitionColumn=\"salary\" and numPartitions=\"2\" as p;"))
        .containsExactly("read table 'h2:mem:hr/people'");
  }
}

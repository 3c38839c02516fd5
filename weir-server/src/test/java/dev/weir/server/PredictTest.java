package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PredictTest {
  private static final Client ANN = TestServer.newUser("publisher");

  @BeforeAll
  static void train() {
    ANN.rows(
        """
        select vec_dense(array(id % 10, id % 3)) as features, double(id % 10 > 4) as label from range(200) as examples;
        train examples as RandomForest.`churn` where fitParam.0.numTrees="5" and fitParam.0.featureSubsetStrategy="all";
        register RandomForest.`churn` as churn where scope="application";
        """);
  }

  private static String predict(String... fields) {
    Client.Reply reply = ANN.post("/model/predict", fields);
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return reply.body();
  }

  private static int tasks() {
    return ANN.post("/instance/resource").json().path("totalTasks").asInt();
  }

  @Test
  void sharedModelAnswersAsAQueryWouldWithNoTask() {
    String expected =
        ANN.rows(
            "select churn(vec_dense(v)) as p, churn_label(vec_dense(v)) as selected from values (array(9d, 0d)), (array(1d, 2.5d)) as t(v) as o;");
    Client bob = TestServer.newUser();
    String[] fields = {
      "sql",
      "SELECT churn(feature) as p, churn_label(feature) as selected;",
      "data",
      "[[9, 0], [1, 2.5]]"
    };
    AtomicInteger before = new AtomicInteger();
    Client.eventually(() -> assertThat(before.getAndSet(tasks())).isEqualTo(tasks()));
    assertThat(bob.post("/model/predict", fields).body()).isEqualTo(expected);
    assertThat(tasks()).isEqualTo(before.get());
    bob.rows("set weir.fastPaths=\"false\" where type=\"conf\";");
    assertThat(bob.post("/model/predict", fields).body()).isEqualTo(expected);
  }

  @Test
  void inputsAreVectorsTextsOrRows() {
    assertThat(
            predict(
                "pipeline",
                "churn,vec_argmax",
                "data",
                "[{\"0\": 9}, {}]",
                "vecType",
                "sparse",
                "vecSize",
                "2"))
        .isEqualTo("[{\"feature\":1},{\"feature\":0}]");
    assertThat(
            predict(
                "sql",
                "select upper(feature) as u",
                "data",
                "[\"a\\nb\", null]",
                "dataType",
                "string"))
        .isEqualTo("[{\"u\":\"A\\nB\"},{}]");
    assertThat(
            predict(
                "sql",
                "select a + b as n",
                "data",
                "[{\"a\": 9007199254740993, \"b\": 0}]",
                "dataType",
                "row"))
        .isEqualTo("[{\"n\":9007199254740993}]");
    assertThat(predict("sql", "select 1")).isEqualTo("[]");
  }

  @Test
  void compiledQueryFollowsItsFunctionsAndTheClock() {

    for (int version = 1; version <= 2; version++) {
      ANN.rows(
          "register ScriptUDF.`` as f where lang=\"java\" and code='''public class UDF { public int apply(String s) { return %d; } }''';"
              .formatted(version));
      assertThat(predict("pipeline", "f", "data", "[\"\"]", "dataType", "string"))
          .isEqualTo("[{\"feature\":" + version + "}]");
    }
    String[] now = {"sql", "select unix_micros(current_timestamp()) as t", "data", "[[1]]"};
    assertThat(predict(now)).isNotEqualTo(predict(now));
  }

  @Test
  void badInputIsNamed() {
    assertThat(
            ANN.post("/model/predict", "pipeline", "churn", "data", "[[1, 2], [\"x\", 2]]").body())
        .contains("input 2");
    assertThat(ANN.post("/model/predict", "pipeline", "churn", "data", "[[1, 2").body())
        .contains("data is not JSON");
    assertThat(ANN.post("/model/predict", "pipeline", "churn", "data", "[[1]]").status())
        .isEqualTo(500);
    assertThat(ANN.post("/model/predict", "pipeline", "churnn", "data", "[[1]]").body())
        .contains("did you mean 'churn'");
    assertThat(ANN.post("/model/predict", "sql", "select sum(1) as n", "data", "[[1], [2]]").body())
        .contains("one row for each input");
    assertThat(ANN.post("/model/predict", "pipeline", "churn", "vecType", "sparse").status())
        .isEqualTo(400);
  }
}

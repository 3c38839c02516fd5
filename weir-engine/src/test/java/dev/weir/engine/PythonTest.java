package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.engine.catalyst.nodes.Datasets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scripts under {@code src/test/python}, and looks after the workers' processes. */
class PythonTest {
  /** It tells its process and a child of it, and then does as it is told. */
  private static final String UNRULY =
      """
      register ScriptUDF.`` as unruly where lang="python" and timeout="3 seconds" and code='''
      import os, signal, subprocess
      def apply(order: str) -> str:
          if order == "hang":
              sum(range(10**15))
          if order == "hoard":
              bytearray(2**62)
          if order == "crash":
              os.kill(os.getpid(), signal.SIGKILL)
          return f"{os.getpid()} {subprocess.Popen(['sleep', '600']).pid}"
      ''';
      """;

  @TempDir static Path home;

  @BeforeAll
  static void needPython() throws Exception {
    assumeTrue(hasPython(), "needs Python");
  }

  static boolean hasPython() throws Exception {
    return new ProcessBuilder("../.ci/has-python").start().waitFor() == 0;
  }

  @TestFactory
  List<DynamicTest> scripts() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String name : List.of("calls", "aggregates", "definitions", "models")) {
      tests.addAll(casesOf(name, true));
    }
    // The others do not depend on how rows reach a worker.
    tests.addAll(casesOf("calls", false));
    tests.addAll(casesOf("aggregates", false));
    return tests;
  }

  private static List<DynamicTest> casesOf(String name, boolean fastPaths) throws IOException {
    return ScriptsTest.casesOf(Path.of("src/test/python", name + ".byzer"), fastPaths, home);
  }

  @Test
  void manyRowsGoInBatchesAndKeepTheirOrder() throws IOException {
    try (Session session = TestEngine.session(home)) {
      String script =
          """
          register ScriptUDF.`` as label where lang="python" and code='def apply(x) -> str: return f"n{x}"';
          select count_if(if(id % 3 = 0, label(id), 'n' || id) = 'n' || id) as right
          from range(0, 200000, 1, 1) where label(id % 2) = 'n0' as counted;
          """;
      assertThat(TestEngine.rows(session, script)).containsExactly("{\"right\":100000}");
      Dataset<Row> counted = session.table("counted");
      counted.collectAsList();
      assertThat(Datasets.explain(counted).lines())
          .filteredOn(line -> line.contains("Python label"))
          .hasSize(2);
    }
  }

  @Test
  void vectorsAreNumPysArrays() throws IOException {
    try (Session session = TestEngine.session(home)) {
      session
          .table("command")
          .sparkSession()
          .createDataFrame(
              Stream.of(
                      Vectors.dense(1, 0, 2),
                      null,
                      Vectors.sparse(3, new int[] {1}, new double[] {5}))
                  .map(vector -> RowFactory.create(new Object[] {vector}))
                  .toList(),
              new StructType().add("features", SQLDataTypes.VectorType()))
          .coalesce(1)
          .createOrReplaceTempView("vectors");
      String script =
          """
          register ScriptUDF.`` as doubled where lang="python" and code='''
          def apply(v) -> list[float]: return None if v is None else v * 2''';
          train vectors as PythonModel.`weights` where code='''
          class Weighted:
              def __init__(self, weights): self.weights = weights
              def predict(self, rows): return rows @ self.weights
          model = Weighted(df.features[0] + df.features[2])''';
          predict vectors as PythonModel.`weights` as scored;
          select doubled(features) as v, prediction from scored as result;
          """;
      assertThat(TestEngine.rows(session, script))
          .containsExactly(
              "{\"v\":[2.0,0.0,4.0],\"prediction\":5.0}",
              "{\"v\":null,\"prediction\":null}",
              "{\"v\":[0.0,10.0,0.0],\"prediction\":25.0}");
    }
  }

  @Test
  void aSavedFileIsAModel() throws Exception {
    String save =
        """
        import joblib
        from sklearn.tree import DecisionTreeClassifier
        joblib.dump(DecisionTreeClassifier().fit([[0], [9]], [4, 7]), "tree.joblib", compress=3)
        open("damaged.pkl", "wb").write(open("tree.joblib", "rb").read()[:40])
        """;
    assertThat(new ProcessBuilder("python3", "-c", save).directory(home.toFile()).start().waitFor())
        .isZero();
    try (Session session = TestEngine.session(home)) {
      assertThat(
              TestEngine.rows(
                  session, "register PythonModel.`tree.joblib` as f; select f(8) as c as result;"))
          .containsExactly("{\"c\":7}");
      assertThat(TestEngine.error(session, "register PythonModel.`damaged.pkl` as f;"))
          .contains("cannot be read with joblib or pickle");
    }
  }

  @Test
  void aWorkerLastsUntilItHangsOrDiesOrItsSessionEnds() throws Exception {
    List<ProcessHandle> last;
    try (Session session = TestEngine.session(home)) {
      TestEngine.rows(session, UNRULY);
      List<ProcessHandle> first = processesOf(session);
      assertThat(processesOf(session).get(0)).isEqualTo(first.get(0));
      assertThat(TestEngine.error(session, "select unruly('hang');"))
          .contains("function 'unruly' failed: Python gave no answer within 3 seconds");
      awaitEnd(first);

      List<ProcessHandle> second = processesOf(session);
      assertThat(TestEngine.error(session, "select unruly('crash');"))
          .contains("the Python process ended by signal 9");
      awaitEnd(second);
      assertThat(TestEngine.error(session, "select unruly('hoard');"))
          .contains("function 'unruly' failed: MemoryError", "keep less in memory");
      last = processesOf(session);
    }
    awaitEnd(last);
  }

  private static List<ProcessHandle> processesOf(Session session) {
    return Pattern.compile("\\d+")
        .matcher(TestEngine.rows(session, "select unruly('tell') as ids;").get(0))
        .results()
        .map(id -> ProcessHandle.of(Long.parseLong(id.group())).orElseThrow())
        .toList();
  }

  private static void awaitEnd(List<ProcessHandle> processes) throws Exception {
    for (ProcessHandle process : processes) {
      process.onExit().get(20, TimeUnit.SECONDS);
    }
  }
}

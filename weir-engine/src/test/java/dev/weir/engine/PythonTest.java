package dev.weir.engine;

import java.util.ArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import java.io.IOException;
import java.util.List;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import java.util.concurrent.TimeUnit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
          if order == "crash":
              os.kill(os.getpid(), signal.SIGKILL)
          return f"{os.getpid()} {subprocess.Popen(['sleep', '600']).pid}"
      ''';
      """;

  @TempDir static Path home;

  @BeforeAll
  static void needPython() throws Exception {
    assumeTrue(new ProcessBuilder("../.ci/has-python").start().waitFor() == 0, "needs Python");
  }

  @TestFactory
  List<DynamicTest> scripts() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String name : List.of("functions", "aggregates", "models")) {
      Path file = Path.of("src/test/python", name + ".byzer");
      tests.addAll(ScriptsTest.casesOf(file, true, home));
      // A model goes the same two ways as a function, and takes longer to start.
      if (!name.equals("models")) {
        tests.addAll(ScriptsTest.casesOf(file, false, home));
      }
    }
    return tests;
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
      assertThat(String.join("", TestEngine.rows(session, "!explain counted;")).split("PythonExec", -1))
          .hasSize(3);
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
      assertThat(TestEngine.rows(session, "register PythonModel.`tree.joblib` as f; select f(8) as c;"))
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

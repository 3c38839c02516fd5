package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.script.Progress;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a model's folder, and what opens it. */
class ModelFolderTest {
  private static final String TRAIN =
      """
      select array(id) as features, %d * id as label from range(0, 5, 1, 1) as t;
      train t as LinearRegression.`model` %s;
      """;

  @TempDir Path home;
  private Session session;

  @BeforeEach
  void trainOnce() {
    session = TestEngine.session(home);
    TestEngine.rows(session, TRAIN.formatted(2, ""));
  }

  private static String scoring(String path, String options) {
    return "register LinearRegression.`%s` as f %s; select int(round(f(array(1)))) as y as result;"
        .formatted(path, options);
  }

  private void assertSlope(String path, String options, int slope) {
    assertThat(TestEngine.rows(session, scoring(path, options)))
        .containsExactly("{\"y\":" + slope + "}");
  }

  private Path partFile(String folder) throws IOException {
    try (Stream<Path> files = Files.list(home.resolve(folder))) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("part-"))
          .findFirst()
          .orElseThrow();
    }
  }

  private List<String> entries() {
    return List.of(home.resolve("model").toFile().list());
  }

  @Test
  void opensAfterAMoveAndWithoutWeirsOwnFiles() throws IOException {
    Files.move(home.resolve("model"), home.resolve("moved to 模型"));
    assertSlope("moved to 模型", "", 2);
    Files.delete(home.resolve("moved to 模型/_model_0/weir.json"));
    FileUtils.deleteDirectory(home.resolve("moved to 模型/_model_0/meta/encoding").toFile());
    assertSlope("moved to 模型", "", 2);
    assertThat(TestEngine.error(session, "register GBTRegressor.`moved to 模型` as g;"))
        .contains("was trained by LinearRegression, not by GBTRegressor");
  }

  @Test
  void opensWhereSparkWouldSeeAPattern() throws IOException {
    Files.move(home.resolve("model"), home.resolve("copy [1]{a}"));
    assertSlope("copy [1]{a}", "", 2);
  }

  @Test
  void aTransformerDoesNotReplaceAModel() {
    TestEngine.rows(session, TRAIN.formatted(3, "where keepVersion='false'"));
    assertThat(
            TestEngine.error(session, "train t as ScalerInPlace.`model` where inputCols='label';"))
        .contains("this would replace the model in 'model'");
    assertSlope("model", "", 3);
  }

  @Test
  void namesTheFileThatIsDamagedOrMissing() throws IOException {
    TestEngine.rows(session, TRAIN.formatted(3, ""));
    Path data = partFile("model/_model_1/model/0/data");
    byte[] bytes = Files.readAllBytes(data);
    bytes[bytes.length / 3] ^= 1;
    Files.write(data, bytes);
    assertThat(TestEngine.error(session, scoring("model", "")))
        .contains(
            "cannot open the model in 'model/_model_1'",
            data.getFileName() + " is damaged",
            "modelVersion");
    Files.delete(data);
    assertThat(TestEngine.error(session, scoring("model", "")))
        .contains(data.getFileName() + " is missing");
    assertSlope("model", "where modelVersion='0'", 2);
  }

  @Test
  void refusesTheFormatOfALaterRelease() throws IOException {
    Files.writeString(home.resolve("model/_model_0/weir.json"), "{\"format\": 2, \"other\": 1}");
    assertThat(TestEngine.error(session, scoring("model", ""))).contains("saved by a newer Weir");
  }

  @Test
  void aTrainingThatIsStoppedLeavesTheLastVersion() {
    Progress stopAtTheSecondFit =
        new Progress() {
          @Override
          public void working(String activity) {
            if (activity.endsWith("model 2 of 2")) {
              Thread.currentThread().interrupt();
            }
          }
        };
    String script =
        TRAIN.formatted(
            3, "where fitParam.0.tol='0.1' and fitParam.1.tol='0.2' and keepVersion='false'");
    assertThatThrownBy(() ->
            TestEngine.rows(
                session,
                new Request(
                    new Source("test", script), Map.of(), Optional.empty(), stopAtTheSecondFit)))
        .isInstanceOf(ScriptException.class);
    Thread.interrupted();
    assertThat(entries()).containsExactly("_model_0");
    assertSlope("model", "", 2);
  }

  @Test
  void trainingsAtOneTimeGetAVersionEach() {
    Stream.of(3, 4)
        .map(slope ->
            CompletableFuture.runAsync(
                () -> TestEngine.rows(TestEngine.session(home), TRAIN.formatted(slope, "")),
                task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(entries()).containsExactlyInAnyOrder("_model_0", "_model_1", "_model_2");
    assertThat(
            Stream.of(1, 2)
                .flatMap(version ->
                    TestEngine.rows(
                        session, scoring("model", "where modelVersion='" + version + "'"))
                        .stream()))
        .containsExactlyInAnyOrder("{\"y\":3}", "{\"y\":4}");
  }

  @Test
  void aDryRunTrainsNothingAndSkipsWhatNeedsTheModel() {
    List<String> notices = new ArrayList<>();
    Progress progress =
        new Progress() {
          @Override
          public void notice(int line, String message) {
            notices.add(message);
          }
        };
    String script = TRAIN.formatted(3, "") + scoring("model", "");
    session.dryRun(new Request(new Source("test", script), Map.of(), Optional.empty(), progress));
    assertThat(entries()).containsExactly("_model_0");
    assertThat(notices).hasSize(2).first().asString().contains("a dry run does not train models");
    assertThatThrownBy(
            () -> session.dryRun(Request.of("test", TRAIN.formatted(3, "where labelCol='price'"))))
        .hasMessageContaining("unknown column 'price'");
  }
}

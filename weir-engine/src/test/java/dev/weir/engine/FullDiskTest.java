package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Gives a script one more block of a small disk each time, until it has enough. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class FullDiskTest {
  private static final int BLOCK = 4096;

  @TempDir Path home;
  private boolean isMounted;

  @BeforeEach
  void mount() throws Exception {
    isMounted = succeeds("mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", home.toString());
    assumeTrue(isMounted, "needs the right to mount");
  }

  @AfterEach
  void unmount() throws Exception {
    assertThat(!isMounted || succeeds("umount", "--lazy", home.toString())).isTrue();
  }

  private static boolean succeeds(String... command) throws Exception {
    return new ProcessBuilder(command).start().waitFor() == 0;
  }

  private List<String> rows(String script) throws IOException {
    try (Session session = TestEngine.session(home)) {
      return TestEngine.rows(session, script);
    }
  }

  private boolean fitsIn(int blocks, String script) throws IOException {
    long free = Files.getFileStore(home).getUsableSpace();
    Path filler = Files.write(home.resolve("filler"), new byte[(int) free - blocks * BLOCK]);
    try {
      rows(script);
      return true;
    } catch (ScriptException full) {
      assertThat(full).as("with %d blocks", blocks).hasMessageContaining("No space left on device");
      return false;
    } finally {
      Files.delete(filler);
    }
  }

  /** Returns a query of numbers that are all the same, and of text to fill some blocks. */
  private static String table(int value) {
    return "select id, %d as v, md5(string(id)) as pad from range(0, 200, 1, 1) as t;"
        .formatted(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          overwrite @ parquet.`out`
          overwrite @ csv.`out` where header="true"
          overwrite @ json.`out`
          overwrite @ excel.`out.xlsx` where header="true"
          append    @ delta.`out` where idCols="id"
          """)
  void aSaveLeavesTheOldRows(String mode, String target) throws IOException {
    String save = "save %s t as %s;".formatted(mode, target);
    String check =
        "load %s as t; select int(sum(v)) as v from t as t;"
            .formatted(target.replace("where idCols=\"id\"", ""));
    rows(table(1) + save);
    int blocks = 0;
    for (; !fitsIn(blocks, table(2) + save); blocks++) {
      assertThat(rows(check)).containsExactly("{\"v\":200}");
    }
    assertThat(blocks).isPositive();
    assertThat(rows(check)).containsExactly("{\"v\":400}");
    assertNoWorkIsLeft();
  }

  @Test
  void aTrainingLeavesTheOldModel() throws IOException {
    String train =
        """
        select array(id) as features, %d * id as label from range(0, 5, 1, 1) as t;
        train t as LinearRegression.`model` where keepVersion="false";
        """;
    String check =
        "register LinearRegression.`model` as f; select int(round(f(array(1)))) as y as t;";
    rows(train.formatted(2));
    int blocks = 0;
    for (; !fitsIn(blocks, train.formatted(3)); blocks++) {
      assertThat(rows(check)).containsExactly("{\"y\":2}");
    }
    assertThat(blocks).isPositive();
    assertThat(rows(check)).containsExactly("{\"y\":3}");
    assertNoWorkIsLeft();
  }

  @Test
  void aStreamResumes() throws IOException {
    int blocks = 0;
    for (boolean fits = false; !fits; blocks++) {
      String stream =
          """
          select * from range(0, 20, 1, 1) as numbers;
          load replay.`numbers` where rowsPerBatch="10" as arriving;
          select id % 4 as k, sum(id) as total from arriving group by 1 as totals;
          save append totals as parquet.`run/out` where mode="changelog" and checkpointLocation="run/ck" and until="end";
          """;
      fits = fitsIn(blocks, stream);
      String check =
          "load parquet.`run/out` as t; select count(*) as changes, sum(if(_op = '-U', -total, total)) as total from t as t;";
      assertThat(rows(stream + check)).containsExactly("{\"changes\":12,\"total\":190}");
      rows("!fs -rm -r run;");
    }
    assertThat(blocks).isGreaterThan(10);
  }

  private void assertNoWorkIsLeft() throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith(".weir"));
    }
  }
}

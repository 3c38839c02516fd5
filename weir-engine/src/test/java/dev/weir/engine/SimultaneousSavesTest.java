package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Several sessions save to one target at once. */
@Tag("long")
@Timeout(600)
class SimultaneousSavesTest {
  private static final int WRITERS = 3;
  private static final Executor OWN_THREAD = work -> new Thread(work).start();
  private static final String ROWS =
      "select %d as writer, id, id %% 8 as part from range(0, 2000, 1, 1) as t;";
  private static final String SUMMARY =
      " as t; select count(distinct writer) as writers, count(*) as n from t as summary;";
  private static final String ONE_SAVE = "{\"writers\":1,\"n\":2000}";

  @TempDir Path home;

  private List<String> rows(String script) {
    try (Session session = TestEngine.session(home)) {
      return TestEngine.rows(session, script);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private List<CompletableFuture<List<String>>> start(String save) {
    return IntStream.range(0, WRITERS)
        .mapToObj(writer ->
            CompletableFuture.supplyAsync(() -> rows(ROWS.formatted(writer) + save), OWN_THREAD))
        .toList();
  }

  @Test
  void aLoadSeesOneOverwriteWhole() {
    String save = "save overwrite t as parquet.`out` partitionBy part;";
    rows(ROWS.formatted(0) + save);
    for (int round = 0; round < 3; round++) {
      List<CompletableFuture<List<String>>> saves = start(save);
      while (!saves.stream().allMatch(CompletableFuture::isDone)) {
        try {
          assertThat(rows("load parquet.`out`" + SUMMARY)).containsExactly(ONE_SAVE);
        } catch (ScriptException replacedSinceTheLoad) {
          assertThat(replacedSinceTheLoad)
              .hasMessageContaining("replaced or removed since it was loaded");
        }
      }
      saves.forEach(CompletableFuture::join);
      assertThat(rows("load parquet.`out`" + SUMMARY)).containsExactly(ONE_SAVE);
    }
  }

  @Test
  void aDeltaTableHoldsOneOverwrite() {
    for (int round = 0; round < 2; round++) {
      start("save overwrite t as delta.`out`;").forEach(CompletableFuture::join);
      assertThat(rows("load delta.`out`" + SUMMARY)).containsExactly(ONE_SAVE);
    }
  }

  @Test
  void onlyOneCreatesAPath() {
    assertThat(start("save t as parquet.`out`;"))
        .extracting(save -> save.handle((rows, failure) -> String.valueOf(failure)).join())
        .filteredOn(failure -> failure.contains("the path 'out' already exists"))
        .hasSize(WRITERS - 1);
    assertThat(rows("load parquet.`out`" + SUMMARY)).containsExactly(ONE_SAVE);
  }

  @Test
  void aWorkbookKeepsEveryAppend() {
    start("save append t as excel.`out.xlsx` where header='true';")
        .forEach(CompletableFuture::join);
    assertThat(rows("load excel.`out.xlsx` where header='true'" + SUMMARY))
        .containsExactly("{\"writers\":3,\"n\":6000}");
  }

  @ParameterizedTest
  @EnumSource
  void aTableHoldsOneOverwrite(TestDatabase kind) throws SQLException {
    String connect = "connect jdbc where url='%s' as db;".formatted(kind.create());
    String save = connect + "save overwrite t as jdbc.`db.target` where batchsize='10';";
    // Without rows, the first round has none to wait at.
    rows(ROWS.formatted(0) + "select * from t limit 0 as t;" + save);
    for (int round = 0; round < 8; round++) {
      start(save).forEach(CompletableFuture::join);
      assertThat(rows(connect + "load jdbc.`db.target`" + SUMMARY)).containsExactly(ONE_SAVE);
    }
  }
}

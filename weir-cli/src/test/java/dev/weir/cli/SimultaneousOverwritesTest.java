package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Engine;
import dev.weir.engine.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It needs an engine of its own, since the catalog is chosen when Spark starts. */
@Tag("long")
class SimultaneousOverwritesTest {
  private static final String SAVE =
      "select %d as writer from range(0, 500, 1, 1) as rows; save overwrite rows as hive.`shared`;";

  @Test
  void aTableOfTheCatalogHoldsOneOfThem(@TempDir Path home) throws IOException {
    try (Engine engine = Engine.local();
        Session ann = engine.openSession("ann", Optional.of(home.toString()));
        Session bob = engine.openSession("bob", Optional.of(home.toString()))) {
      ann.run(SAVE.formatted(0));
      for (int round = 0; round < 3; round++) {
        CompletableFuture<Void> other =
            CompletableFuture.runAsync(() -> bob.run(SAVE.formatted(1)));
        ann.run(SAVE.formatted(2));
        other.join();
        ann.run(
            "load hive.`shared` as t; select count(distinct writer), count(*) from t as summary;");
        assertThat(ann.table("summary").head().mkString(" ")).isEqualTo("1 500");
      }
    }
  }
}

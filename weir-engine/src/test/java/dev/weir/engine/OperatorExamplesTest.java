package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Catalog;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The script that {@code modelExample} shows for an operator must run. */
class OperatorExamplesTest {
  @TestFactory
  Stream<DynamicTest> examples(@TempDir Path homes) {
    return Catalog.load().transforms().all().stream()
        .map(operator ->
            DynamicTest.dynamicTest(
                operator.name(),
                () -> {
                  assertThat(operator.example()).contains(" as " + operator.name() + ".");
                  Assumptions.assumeTrue(
                      !operator.name().equals("PythonModel") || PythonTest.hasPython());
                  try (Session session = TestEngine.session(homes.resolve(operator.name()))) {
                    assertThat(TestEngine.rows(session, operator.example())).isNotEmpty();
                  }
                }));
  }
}

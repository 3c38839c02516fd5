package dev.weir.engine.describe;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import java.util.List;

/** {@code load Everything}, with which Byzer's manual begins. */
public final class Everything implements DataSource {
  @Override
  public String name() {
    return "Everything";
  }

  @Override
  public String description() {
    return "One row that says hello.";
  }

  @Override
  public Step load(Invocation invocation) {
    return Step.ofRows(List.of("Hello"), List.of(List.of("Byzer-lang")));
  }
}

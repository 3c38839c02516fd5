package dev.weir.engine.sources;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code load script}: a variable's text as a table, usually for {@code register}. */
public final class ScriptSource implements DataSource {
  @Override
  public String name() {
    return "script";
  }

  @Override
  public String description() {
    return "One row whose column 'content' holds a variable's text.";
  }

  @Override
  public Step load(Invocation invocation) {
    Rendered content = invocation.renderer().variableAsData(invocation.path());
    Rendered code = invocation.renderer().variableAsCode(invocation.path());
    return Step.of(workspace -> {
      workspace.rememberAsCode(content.text(), code);
      return Optional.of(workspace.textTable(List.of("content"), List.of(List.of(content.text()))));
    });
  }
}

package dev.weir.engine.script;

import dev.weir.lang.results.Column;
import dev.weir.lang.results.ResultSink;
import java.util.List;

/** The sink of a script that is run for its effects. Its result is not even computed. */
public final class NoResult implements ResultSink {
  @Override
  public void start(List<Column> columns) {}

  @Override
  public void row(String json) {}

  @Override
  public void end() {}
}

package dev.weir.lang.results;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Prints one JSON object per row. */
public final class JsonLinesPrinter implements ResultSink {
  private final Writer out;

  public JsonLinesPrinter(Writer out) {
    this.out = out;
  }

  @Override
  public void start(List<Column> columns) {}

  @Override
  public void row(String json) throws IOException {
    out.write(json);
    out.write('\n');
  }

  @Override
  public void end() throws IOException {
    out.flush();
  }
}

package dev.weir.lang.results;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringEscapeUtils;

/**
 * Prints a header and the rows as RFC 4180 CSV. A null is an empty field, and empty text is quoted.
 */
public final class CsvPrinter implements ResultSink {
  private final Writer out;
  private boolean started;

  public CsvPrinter(Writer out) {
    this.out = out;
  }

  @Override
  public void start(List<Column> columns) throws IOException {
    if (!started) {
      line(columns.stream().map(column -> Optional.of(column.name())).toList());
    }
    started = true;
  }

  @Override
  public void row(String json) throws IOException {
    line(Cells.of(json));
  }

  @Override
  public void end() throws IOException {
    out.flush();
  }

  private void line(List<Optional<String>> cells) throws IOException {
    String line =
        cells.stream().map(cell -> cell.map(CsvPrinter::field).orElse("")).collect(joining(","));
    // Readers skip a blank line, which would lose the row.
    out.write(line.isEmpty() ? field("") : line);
    out.write('\n');
  }

  private static String field(String text) {
    return text.isEmpty() ? "\"\"" : StringEscapeUtils.escapeCsv(text);
  }
}

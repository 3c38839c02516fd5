package dev.weir.lang.results;

import static java.util.stream.Collectors.joining;

import dev.weir.lang.text.DisplayWidth;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringEscapeUtils;

/** Prints the first rows as an aligned table, for people, and says what it left out. */
public final class TablePrinter implements ResultSink {
  private static final int MOST_ROWS = 100;
  private static final int LONGEST_CELL = 200;
  private static final Pattern NUMERIC =
      Pattern.compile("(tiny|small|big)?int|float|double|decimal.*");
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final Writer out;
  private final List<List<String>> rows = new ArrayList<>();
  private List<Column> columns = List.of();
  private boolean rowsCut;
  private boolean cellsCut;

  public TablePrinter(Writer out) {
    this.out = out;
  }

  @Override
  public OptionalInt mostRows() {
    return OptionalInt.of(MOST_ROWS + 1);
  }

  @Override
  public void start(List<Column> columns) {
    this.columns = columns;
    rows.clear();
    rowsCut = false;
    cellsCut = false;
  }

  @Override
  public void row(String json) throws IOException {
    if (rows.size() == MOST_ROWS) {
      rowsCut = true;
    } else {
      rows.add(Cells.of(json).stream().map(cell -> shown(cell.orElse("NULL"))).toList());
    }
  }

  @Override
  public void end() throws IOException {
    List<String> header = columns.stream().map(column -> shown(column.name())).toList();
    int[] widths = header.stream().mapToInt(DisplayWidth::of).toArray();
    for (List<String> row : rows) {
      Arrays.setAll(widths, index -> Math.max(widths[index], DisplayWidth.of(row.get(index))));
    }
    line(header, widths);
    out.write(IntStream.of(widths).mapToObj("-"::repeat).collect(joining("-+-", "", "\n")));
    for (List<String> row : rows) {
      line(row, widths);
    }
    out.write(summary());
    out.flush();
  }

  private String summary() {
    String count =
        rowsCut
            ? "only the first " + MOST_ROWS + " rows"
            : rows.size() + (rows.size() == 1 ? " row" : " rows");
    String cut = cellsCut ? ", long values cut" : "";
    return "("
        + count
        + cut
        + (rowsCut || cellsCut ? "; --format csv or jsonl prints everything" : "")
        + ")\n";
  }

  private void line(List<String> cells, int[] widths) throws IOException {
    StringJoiner line = new StringJoiner(" | ");
    for (int index = 0; index < widths.length; index++) {
      String cell = cells.get(index);
      String padding = " ".repeat(widths[index] - DisplayWidth.of(cell));
      line.add(
          NUMERIC.matcher(columns.get(index).type()).matches() ? padding + cell : cell + padding);
    }
    out.write(line.toString().stripTrailing() + "\n");
  }

  /** Control characters are spelt out, so that data cannot break the layout or drive a terminal. */
  private String shown(String text) {
    String kept = text;
    if (text.codePointCount(0, text.length()) > LONGEST_CELL) {
      cellsCut = true;
      kept = text.substring(0, text.offsetByCodePoints(0, LONGEST_CELL)) + "...";
    }
    return CONTROL
        .matcher(kept)
        .replaceAll(
            control -> Matcher.quoteReplacement(StringEscapeUtils.escapeJava(control.group())));
  }
}

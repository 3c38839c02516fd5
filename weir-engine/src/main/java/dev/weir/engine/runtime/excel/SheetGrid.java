package dev.weir.engine.runtime.excel;

import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.Complaint;
import dev.weir.engine.runtime.grid.Grid;
import dev.weir.engine.runtime.grid.Heading;
import dev.weir.engine.runtime.grid.Sample;
import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.poi.ss.util.CellReference;

/** The table on one sheet. It closes the workbook. */
final class SheetGrid implements Grid {
  private static final String COLOR = "_color";

  private final TextInput input;
  private final Book book;
  private final Address address;
  private final boolean addsColors;
  private final int width;
  private final Heading heading;
  private final SheetRows rows;
  private final Map<Integer, String> colors = new HashMap<>();

  SheetGrid(TextInput input, Book book, Address given, ReadOptions options) throws IOException {
    this.input = input;
    this.book = book;
    this.address = withoutSkipped(book, given, options);
    this.addsColors = options.isSet("addColorColumns");
    Sample sample = SheetRows.sample(book, address, options);
    boolean bounded = given.lastColumn() < Address.MOST_COLUMNS - 1 && !sample.rows().isEmpty();
    this.width =
        bounded
            ? given.lastColumn() - given.firstColumn() + 1
            : sample.rows().stream().mapToInt(Sample.Line::width).max().orElse(0);
    Heading found = Heading.of(sample.paddedTo(width), options, this::placeOf);
    this.heading = addsColors ? withColors(found) : found;
    int top = found.lastRow().map(row -> (int) row.number() + 1).orElse(address.firstRow());
    this.rows = new SheetRows(book, address.withRows(top, address.lastRow()), options);
  }

  private static Address withoutSkipped(Book book, Address given, ReadOptions options)
      throws IOException {
    int fromEnd = options.findCount("skipLastNLines").orElse(0);
    int last = given.lastRow();
    if (fromEnd > 0) {
      try (SheetRows rows = new SheetRows(book, given, options)) {
        for (Cells row = new Cells(); rows.next(row); ) {
          last = row.isGap() ? last : rows.number() - fromEnd;
        }
      }
    }
    return given.withRows(given.firstRow() + options.findCount("skipFirstNLines").orElse(0), last);
  }

  private static Heading withColors(Heading plain) {
    return plain.with(
        Stream.concat(plain.names().stream(), plain.names().stream().map(name -> name + COLOR))
            .toList(),
        Stream.concat(
                plain.places().stream(),
                plain.places().stream().map(place -> place + plain.width()))
            .toList(),
        2 * plain.width());
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  public boolean next(Cells row) {
    try {
      if (!rows.next(row)) {
        return false;
      }
    } catch (IOException failure) {
      throw ExcelReader.explain(failure, input);
    }
    row.fitTo(width);
    if (addsColors && !row.isGap() && row.count() == width) {
      for (int place = 0; place < width; place++) {
        row.add(
            heading.places().contains(place)
                ? colors.computeIfAbsent(rows.styleAt(place), book::colorOf)
                : "",
            Cells.Kind.WRITTEN);
      }
    }
    return true;
  }

  private Place placeOf(long row) {
    TextInput file = input;
    String sheet = address.sheet();
    return (reason, advice) ->
        file.badPart("sheet '%s', row %d".formatted(sheet, row), reason, advice);
  }

  @Override
  public Place place() {
    return placeOf(rows.number());
  }

  @Override
  public Place headingPlace() {
    return placeOf(heading.header().map(Sample.Line::number).orElse((long) address.firstRow()));
  }

  @Override
  public boolean reachesEnd() {
    return address.lastRow() == Address.MOST_ROWS;
  }

  @Override
  public boolean suggestsDecimalPoint() {
    return false;
  }

  @Override
  public String textOf(Cells row) {
    return String.join(",", row.values());
  }

  @Override
  public Complaint wrongWidth(Cells row, int expected) {
    return row.count() > width
        ? new Complaint(
            "this row has a value in column %s, to the right of the table"
                .formatted(
                    CellReference.convertNumToColString(address.firstColumn() + row.count() - 1)),
            "the option dataAddress says which columns to read, as in dataAddress=\"A:F\"")
        : new Complaint(
            "this table has %d columns where %d are expected".formatted(row.count(), expected),
            "the schema must list every column");
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(rows, book);
  }
}

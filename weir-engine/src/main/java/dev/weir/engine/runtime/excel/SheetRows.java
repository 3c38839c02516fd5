package dev.weir.engine.runtime.excel;

import com.google.common.primitives.Ints;
import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.Sample;
import dev.weir.engine.runtime.text.ReadOptions;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/** The rows of a sheet that lie within an address, as cells. */
final class SheetRows implements Book.CellSink, Closeable {
  private final Book.Rows rows;
  private final Address address;
  private Cells cells = new Cells();
  private int[] styles = new int[0];
  private int styled;
  private int number;

  SheetRows(Book book, Address address, ReadOptions options) throws IOException {
    this.rows =
        book.rows(
            address.sheet(),
            options.isSet("usePlainNumberFormat")
                ? NumberStyle.Padding.NONE
                : NumberStyle.Padding.AS_SHOWN);
    this.address = address;
  }

  static Sample sample(Book book, Address address, ReadOptions options) throws IOException {
    Sample.Builder sample = new Sample.Builder();
    try (SheetRows rows = new SheetRows(book, address, options)) {
      Cells row = new Cells();
      for (int above = 0; sample.wantsMore() && rows.next(row); above = rows.number) {
        if (rows.number > above + 1) {
          sample.addGap();
        }
        sample.add(rows.number, row);
      }
    }
    return sample.build();
  }

  /** Fills in the next row up to its last value, or returns false at the end. */
  boolean next(Cells row) throws IOException {
    cells = row;
    do {
      cells.clear();
      styled = 0;
      number = rows.next(this);
    } while (number != Book.Rows.END && number < address.firstRow());
    return number != Book.Rows.END && number <= address.lastRow();
  }

  int number() {
    return number;
  }

  /** Returns the style of a cell in the latest row. */
  int styleAt(int place) {
    return place < styled ? styles[place] : 0;
  }

  @Override
  public void add(int column, String text, Cells.Kind kind, int style) {
    if (column < address.firstColumn() || column > address.lastColumn()) {
      return;
    }
    int place = column - address.firstColumn();
    styles = Ints.ensureCapacity(styles, place + 1, place);
    Arrays.fill(styles, styled, place, 0);
    styles[place] = style;
    styled = place + 1;
    if (kind != Cells.Kind.ABSENT) {
      cells.padTo(place);
      cells.add(text, kind);
    }
  }

  @Override
  public void markDeliberate() {
    cells.markDeliberate();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}

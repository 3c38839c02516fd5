package dev.weir.engine.runtime.excel;

import dev.weir.engine.runtime.grid.Cells;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** A workbook in either format, as far as a reader of tables needs it. */
interface Book extends Closeable {
  /** A sheet of cells. */
  record Sheet(String name, boolean isVisible) {}

  /** Takes the cells of a row, from left to right. Columns count from 0. */
  interface CellSink {
    /** Takes a cell; its text is empty if it is absent. */
    void add(int column, String text, Cells.Kind kind, int style);

    /** Notes that the row is meant as one although it has no value, which is how Weir saves it. */
    void markDeliberate();
  }

  /** The rows of a sheet, from the top. */
  interface Rows extends Closeable {
    int END = -1;

    /** Reads the next row that is stored, and returns its number from 1, or {@link #END}. */
    int next(CellSink cells) throws IOException;
  }

  List<Sheet> sheets();

  Rows rows(String sheet, NumberStyle.Padding padding) throws IOException;

  /** Returns a style's fill as ARGB in hexadecimal, or nothing if it has none. */
  String colorOf(int style);
}

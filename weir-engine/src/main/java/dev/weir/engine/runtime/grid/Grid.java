package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.Place;
import java.io.Closeable;

/** One table in a CSV file or a sheet, or a range of its rows. */
public interface Grid extends Closeable {
  Heading heading();

  /** Fills in the next row below the heading, which may be a gap. Returns false at the end. */
  boolean next(Cells row);

  /** Returns the place of the latest row. */
  Place place();

  /** Returns the place of the header, or else of the first row. */
  Place headingPlace();

  /** Tells whether the last row of this range is the table's last. */
  boolean reachesEnd();

  /** Tells whether the form of the file speaks for reading 1.234 as a fraction. */
  boolean suggestsDecimalPoint();

  /** Returns a row, all of whose cells were kept, as one text. */
  String textOf(Cells row);

  /** Says why a row does not have the table's width. */
  Complaint wrongWidth(Cells row, int width);

  @Override
  void close();
}

package dev.weir.engine.runtime.excel;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a table lies in a workbook. Rows count from 1, and columns from 0.
 *
 * @param sheet its name, or nothing if none is given
 */
public record Address(String sheet, int firstRow, int firstColumn, int lastRow, int lastColumn) {
  public static final int MOST_ROWS = 1_048_576;
  public static final int MOST_COLUMNS = 16_384;

  private static final Pattern CELLS =
      Pattern.compile(
          "(?i)\\$?([A-Z]{1,3})(?:\\$?([1-9]\\d{0,6})|(?=:))(?::\\$?([A-Z]{1,3})\\$?([1-9]\\d{0,6})?)?");
  private static final Pattern SHEET_AND_CELLS = Pattern.compile("(?:'(.+)'|([^']+))!(.*)");

  public static Address wholeOf(String sheet) {
    return new Address(sheet, 1, 0, MOST_ROWS, MOST_COLUMNS - 1);
  }

  /**
   * Reads {@code B2}, {@code B2:E9}, {@code 'Q1'!B2:E9} or a sheet's name.
   *
   * @throws IllegalArgumentException if what follows a sheet's name is no range of cells
   */
  public static Address parse(String text) {
    Matcher both = SHEET_AND_CELLS.matcher(text);
    if (!both.matches()) {
      return findCells("", text).orElseGet(() -> wholeOf(text.replaceFirst("^'(.+)'$", "$1")));
    }
    String sheet = both.group(1) != null ? both.group(1).replace("''", "'") : both.group(2);
    return both.group(3).isEmpty()
        ? wholeOf(sheet)
        : findCells(sheet, both.group(3)).orElseThrow(IllegalArgumentException::new);
  }

  private static Optional<Address> findCells(String sheet, String text) {
    Matcher cells = CELLS.matcher(text.strip());
    if (!cells.matches()) {
      return Optional.empty();
    }
    Address address =
        new Address(
            sheet,
            cells.group(2) == null ? 1 : Integer.parseInt(cells.group(2)),
            columnOf(cells.group(1)),
            cells.group(4) == null ? MOST_ROWS : Integer.parseInt(cells.group(4)),
            cells.group(3) == null ? MOST_COLUMNS - 1 : columnOf(cells.group(3)));
    return Optional.of(address)
        .filter(range -> range.firstRow <= range.lastRow && range.lastRow <= MOST_ROWS)
        .filter(range -> range.firstColumn <= range.lastColumn && range.lastColumn < MOST_COLUMNS);
  }

  /** Reads the letters that a name such as AB12 starts with. */
  static int columnOf(String cell) {
    int column = 0;
    for (int at = 0; at < cell.length() && cell.charAt(at) >= 'A'; at++) {
      column = column * ('Z' - 'A' + 1) + Character.toUpperCase(cell.charAt(at)) - 'A' + 1;
    }
    return column - 1;
  }

  public Address in(String otherSheet) {
    return new Address(otherSheet, firstRow, firstColumn, lastRow, lastColumn);
  }

  Address withRows(int first, int last) {
    return new Address(sheet, first, firstColumn, last, lastColumn);
  }
}

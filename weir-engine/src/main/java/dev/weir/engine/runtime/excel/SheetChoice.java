package dev.weir.engine.runtime.excel;

import dev.weir.engine.runtime.grid.Sample;
import dev.weir.engine.runtime.text.ReadOptions;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the sheet and the cells that a load's options mean. */
final class SheetChoice {
  private SheetChoice() {}

  static Address of(Book book, ReadOptions options) throws IOException {
    Optional<String> written = options.find("dataAddress");
    // Q1 is a cell, unless a sheet is called that.
    Address address =
        written
            .flatMap(name -> findNamed(book, name))
            .map(Address::wholeOf)
            .orElseGet(() -> Address.parse(written.orElse("A1")));
    String sheet = options.find("sheetName").orElse(address.sheet());
    return address.in(
        sheet.isEmpty() ? firstWithTable(book, address, options) : named(book, sheet));
  }

  private static Optional<String> findNamed(Book book, String name) {
    return book.sheets().stream()
        .map(Book.Sheet::name)
        .filter(sheet -> sheet.strip().equalsIgnoreCase(name.strip()))
        .min(Comparator.comparing(sheet -> !sheet.equals(name)));
  }

  private static String named(Book book, String name) throws WorkbookException {
    Optional<String> found = findNamed(book, name);
    if (found.isEmpty()
        && name.matches("\\d{1,3}")
        && Integer.parseInt(name) < book.sheets().size()) {
      return book.sheets().get(Integer.parseInt(name)).name();
    }
    return found.orElseThrow(
        () -> new WorkbookException("there is no sheet '" + name + "'", listed(book)));
  }

  /**
   * Passes over hidden and empty sheets, but does not guess whether one column is a table or notes.
   */
  private static String firstWithTable(Book book, Address cells, ReadOptions options)
      throws IOException {
    List<String> visible =
        book.sheets().stream().filter(Book.Sheet::isVisible).map(Book.Sheet::name).toList();
    if (visible.isEmpty()) {
      throw new WorkbookException("this workbook has no visible sheet", listed(book));
    }
    if (visible.size() == 1) {
      return visible.get(0);
    }
    String oneColumn = null;
    for (String sheet : visible) {
      int columns =
          SheetRows.sample(book, cells.in(sheet), options).rows().stream()
              .mapToInt(Sample.Line::filled)
              .max()
              .orElse(0);
      if (columns > 1 && oneColumn != null) {
        throw new WorkbookException(
            "the first sheet, '%s', looks like notes, and '%s' like a table"
                .formatted(oneColumn, sheet),
            "the option sheetName says which to read");
      }
      if (columns > 1) {
        return sheet;
      }
      oneColumn = oneColumn == null && columns == 1 ? sheet : oneColumn;
    }
    return oneColumn != null ? oneColumn : visible.get(0);
  }

  private static String listed(Book book) {
    return book.sheets().stream()
        .map(sheet -> "'" + sheet.name() + "'")
        .collect(Collectors.joining(", ", "its sheets are ", ""));
  }
}

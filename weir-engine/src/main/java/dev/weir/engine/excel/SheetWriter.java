package dev.weir.engine.excel;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.excel.Address;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.ss.util.WorkbookUtil;
import org.apache.poi.xssf.streaming.SXSSFSheet;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;
import org.apache.poi.xssf.usermodel.XSSFRow;
import org.apache.poi.xssf.usermodel.XSSFSheet;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Puts a table on a sheet: at its address, or below the rows that the sheet has there already. */
final class SheetWriter {
  private static final int UNITS_A_CHARACTER = 256;
  private static final int WIDEST_COLUMN = 60;

  private final SXSSFWorkbook book;
  private final Invocation invocation;
  private final Address address;
  private final boolean hasHeader;

  SheetWriter(SXSSFWorkbook book, Invocation invocation) {
    Address given = invocation.options().find(ExcelOptions.ADDRESS).orElse(Address.wholeOf(""));
    this.book = book;
    this.invocation = invocation;
    this.address =
        given.in(
            invocation
                .options()
                .find(ExcelOptions.SHEET)
                .map(Rendered::text)
                .orElse(StringUtils.defaultIfEmpty(given.sheet(), "Sheet1")));
    this.hasHeader = invocation.required(ExcelOptions.HEADER);
  }

  void write(Dataset<Row> table) {
    List<String> names = List.of(table.columns());
    if (address.firstColumn() + names.size() - 1 > address.lastColumn()) {
      throw refusal(
          "the table has %,d columns, and there is room for %,d"
              .formatted(names.size(), address.lastColumn() - address.firstColumn() + 1),
          "");
    }
    CellWriter cells = new CellWriter(book, table.schema(), invocation);
    XSSFSheet old = book.getXSSFWorkbook().getSheet(address.sheet());
    SXSSFSheet sheet = old == null ? newSheet(names, cells) : book.getSheet(old.getSheetName());
    int next = address.firstRow() - 1;
    if (old != null && old.getLastRowNum() >= next) {
      requireSameHeader(old, names);
      next = old.getLastRowNum() + 1;
    } else if (hasHeader) {
      cells.writeHeader(sheet.createRow(next++), address.firstColumn());
    }
    for (Iterator<Row> rows = CellWriter.prepared(table).toLocalIterator();
        rows.hasNext();
        next++) {
      if (next >= address.lastRow()) {
        throw refusal(
            "the table does not end by row %,d, the last %s"
                .formatted(
                    address.lastRow(),
                    address.lastRow() == Address.MOST_ROWS
                        ? "that a sheet has"
                        : "of its dataAddress"),
            "save it in parts, or in another format");
      }
      cells.write(rows.next(), sheet.createRow(next), address.firstColumn());
    }
  }

  private SXSSFSheet newSheet(List<String> names, CellWriter cells) {
    try {
      WorkbookUtil.validateSheetName(address.sheet());
    } catch (IllegalArgumentException invalid) {
      throw refusal(
          "'" + address.sheet() + "' cannot name a sheet",
          "a name has up to 31 characters, and none of : \\ / ? * [ ]");
    }
    SXSSFSheet sheet = book.createSheet(address.sheet());
    for (int column = 0; column < names.size(); column++) {
      int characters =
          Math.min(
              WIDEST_COLUMN, Math.max(names.get(column).length(), cells.usualWidth(column)) + 2);
      sheet.setColumnWidth(address.firstColumn() + column, characters * UNITS_A_CHARACTER);
    }
    return sheet;
  }

  private void requireSameHeader(XSSFSheet sheet, List<String> names) {
    XSSFRow header = sheet.getRow(address.firstRow() - 1);
    int end = header == null ? 0 : Math.min(header.getLastCellNum(), address.lastColumn() + 1);
    List<String> existing =
        IntStream.range(address.firstColumn(), end)
            .mapToObj(column -> Objects.toString(header.getCell(column), "").strip())
            .takeWhile(name -> !name.isEmpty())
            .toList();
    if (hasHeader
        && !(existing.size() == names.size()
            && IntStream.range(0, names.size())
                .allMatch(at -> names.get(at).equalsIgnoreCase(existing.get(at))))) {
      throw refusal(
          "the sheet '%s' has the columns %s".formatted(sheet.getSheetName(), existing),
          "select these columns in this order, or choose another sheet with sheetName");
    }
  }

  private ScriptException refusal(String reason, String advice) {
    return new ScriptException(
        invocation.path().position(),
        "cannot save to '%s': %s".formatted(invocation.path(), reason),
        advice);
  }
}

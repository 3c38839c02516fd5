package dev.weir.engine.runtime.excel;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.grid.Cells;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.hssf.util.HSSFColor;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.FillPatternType;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.SheetVisibility;

/** An .xls workbook. Its sheets have at most 65,536 rows, so it is held in memory. */
record BinaryBook(HSSFWorkbook workbook) implements Book {
  @Override
  public List<Sheet> sheets() {
    return IntStream.range(0, workbook.getNumberOfSheets())
        .mapToObj(at ->
            new Sheet(
                workbook.getSheetName(at),
                workbook.getSheetVisibility(at) == SheetVisibility.VISIBLE))
        .toList();
  }

  @Override
  public Rows rows(String sheet, NumberStyle.Padding padding) {
    boolean from1904 = workbook.getInternalWorkbook().isUsing1904DateWindowing();
    List<NumberStyle> styles =
        IntStream.range(0, workbook.getNumCellStyles())
            .mapToObj(workbook::getCellStyleAt)
            .map(style ->
                NumberStyle.of(
                    style.getDataFormat(), style.getDataFormatString(), from1904, padding))
            .toList();
    Iterator<Row> rows = workbook.getSheet(sheet).rowIterator();
    return new Rows() {
      @Override
      public int next(CellSink cells) {
        if (!rows.hasNext()) {
          return END;
        }
        Row row = rows.next();
        row.forEach(cell -> add(cell, styles, cells));
        return row.getRowNum() + 1;
      }

      @Override
      public void close() {}
    };
  }

  private static void add(Cell cell, List<NumberStyle> styles, CellSink cells) {
    int column = cell.getColumnIndex();
    int style = cell.getCellStyle().getIndex();
    boolean isComputed = cell.getCellType() == CellType.FORMULA;
    switch (isComputed ? cell.getCachedFormulaResultType() : cell.getCellType()) {
      case STRING -> cells.add(column, cell.getStringCellValue(), Cells.Kind.WRITTEN, style);
      case NUMERIC ->
          cells.add(
              column,
              styles.get(style).text(Double.toString(cell.getNumericCellValue()), isComputed),
              Cells.Kind.STORED,
              style);
      case BOOLEAN ->
          cells.add(column, String.valueOf(cell.getBooleanCellValue()), Cells.Kind.STORED, style);
      case ERROR ->
          cells.add(
              column,
              FormulaError.forInt(cell.getErrorCellValue()).getString(),
              Cells.Kind.STORED,
              style);
      default -> cells.add(column, "", Cells.Kind.ABSENT, style);
    }
  }

  @Override
  public String colorOf(int index) {
    CellStyle style = workbook.getCellStyleAt(index);
    if (style.getFillPattern() == FillPatternType.NO_FILL
        || !(style.getFillForegroundColorColor() instanceof HSSFColor color)) {
      return "";
    }
    short[] rgb = color.getTriplet();
    return "FF%02X%02X%02X".formatted(rgb[0], rgb[1], rgb[2]);
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }
}

package dev.weir.engine;

import static dev.weir.engine.TestEngine.error;
import static dev.weir.engine.TestEngine.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.FillPatternType;
import org.apache.poi.ss.usermodel.IndexedColors;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workbooks that Weir did not write itself, and what another reader sees in those that it did. */
class WorkbooksTest {
  private static final String LOAD = "load excel.`book` where header='true' %s as t;";

  @TempDir Path home;
  private Session session;

  private record Formatted(Object value, String format) {}

  @BeforeEach
  void open() {
    session = TestEngine.session(home);
  }

  @AfterEach
  void close() throws IOException {
    session.close();
  }

  private void write(boolean xlsx, Consumer<Workbook> content) throws IOException {
    try (Workbook book = WorkbookFactory.create(xlsx);
        OutputStream out = Files.newOutputStream(home.resolve("book"))) {
      content.accept(book);
      book.write(out);
    }
  }

  /** Fills a row from column B on. Text that starts with = is a formula. */
  private static Row fill(Sheet sheet, int index, Object... values) {
    Row row = sheet.createRow(index);
    for (int at = 0; at < values.length; at++) {
      Cell cell = row.createCell(at + 1);
      Object value = values[at];
      if (value instanceof Formatted formatted) {
        CellStyle style = sheet.getWorkbook().createCellStyle();
        style.setDataFormat(sheet.getWorkbook().createDataFormat().getFormat(formatted.format));
        cell.setCellStyle(style);
        value = formatted.value;
      }
      if (value instanceof Number number) {
        cell.setCellValue(number.doubleValue());
      } else if (value.toString().startsWith("=")) {
        cell.setCellFormula(value.toString().substring(1));
      } else {
        cell.setCellValue(value.toString());
      }
    }
    return row;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void valuesArriveAsTheyAreSeenWithEveryDigit(boolean xlsx) throws IOException {
    write(
        xlsx,
        book -> {
          book.createSheet("Empty");
          Sheet sheet = book.createSheet("Sales");
          fill(sheet, 0, "Sales in January");
          fill(sheet, 2, "zip", "id", "rate", "sum", "third", "text", "day", "at", "time", "hours");
          fill(
              sheet,
              3,
              new Formatted(501, "00000"),
              123456789012345L,
              new Formatted(0.0725, "0%"),
              "=0.1+0.2",
              new Formatted("=1/3", "#,##0.00 \"days\""),
              "=\"a\"&1",
              new Formatted(45306, "d-mmm-yy"),
              new Formatted(45306.354166666664, "m/d/yy h:mm"),
              new Formatted(0.75, "h:mm AM/PM"),
              new Formatted(1.5, "[h]:mm"));
          book.getCreationHelper().createFormulaEvaluator().evaluateAll();
        });
    assertThat(rows(session, LOAD.formatted("") + "select concat_ws('|', *) as row from t"))
        .containsExactly(
            "{\"row\":\"00501|123456789012345|0.0725|0.3|0.3333333333333333|a1|2024-01-15|2024-01-15 08:30:00|18:00:00|36:00:00\"}");
  }

  @Test
  void storedNumbersIgnoreTheDecimalMarkOfTypedOnesAndColoursCanBeRead() throws IOException {
    write(
        true,
        book -> {
          Sheet sheet = book.createSheet();
          fill(sheet, 0, "kg");
          fill(sheet, 1, "2,5");
          CellStyle red = book.createCellStyle();
          red.setFillForegroundColor(IndexedColors.RED.getIndex());
          red.setFillPattern(FillPatternType.SOLID_FOREGROUND);
          fill(sheet, 2, 1.234).getCell(1).setCellStyle(red);
        });
    assertThat(rows(session, LOAD.formatted("and inferSchema='true' and addColorColumns='true'")))
        .containsExactly(
            "{\"kg\":2.5,\"kg_color\":null}", "{\"kg\":1.234,\"kg_color\":\"FFFF0000\"}");
  }

  @Test
  void whatIsOddIsNamedWithItsSheetAndRow() throws IOException {
    write(
        true,
        book -> {
          fill(book.createSheet("Notes"), 0, "Read me first");
          Sheet sheet = book.createSheet("Data");
          fill(sheet, 0, "a", "b");
          fill(sheet, 4, 1, "=1+1");
        });
    assertThat(error(session, LOAD.formatted("")))
        .contains("'Notes', looks like notes", "sheetName");
    assertThat(error(session, LOAD.formatted("and sheetName='Data'")))
        .contains("sheet 'Data', row 5: column b holds the formula =1+1 but not its result");
  }

  @Test
  void aWorkbookThatUnpacksToAnAbsurdSizeIsRefused() throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(home.resolve("book")))) {
      zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
      byte[] megabyte = " ".repeat(1 << 20).getBytes(UTF_8);
      for (int written = 0; written < 70; written++) {
        zip.write(megabyte);
      }
    }
    assertThat(error(session, LOAD.formatted("")))
        .contains("would unpack to 70 MB, and the limit is 64 MB", "maxUnpackedMegabytes");
  }

  @Test
  void textAndLongIdsAreSavedAsText() throws IOException {
    rows(
        session,
        "select '=1+1' as a, 9007199254740993 as b, 42 as c as t; save t as excel.`book` where header='false'");
    try (Workbook book = WorkbookFactory.create(home.resolve("book").toFile(), null, true)) {
      assertThat(book.getSheetAt(0).getRow(0))
          .extracting(cell -> cell.getCellType() + " " + cell)
          .containsExactly("STRING =1+1", "STRING 9007199254740993", "NUMERIC 42.0");
    }
    assertThat(home.toFile().list()).containsExactly("book");
  }
}

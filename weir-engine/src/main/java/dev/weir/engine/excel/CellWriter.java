package dev.weir.engine.excel;

import dev.weir.engine.core.ExactOptions;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.excel.CellText;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.ss.SpreadsheetVersion;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Font;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.xssf.streaming.SXSSFRow;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Writes values into cells. What a cell's number cannot hold exactly is written as text: an id of
 * over 15 digits, a date before 1900, a time in microseconds. Text never becomes a formula.
 */
final class CellWriter {
  private static final int DIGITS_KEPT = 15;
  private static final long FIRST_TOO_LONG = 1_000_000_000_000_000L;
  private static final int USUAL_WIDTH = 12;
  private static final int WIDTH_OF_LONG_VALUES = 20;

  /** Excel takes 1900 for a leap year, so other programs disagree with it on the days before. */
  private static final LocalDateTime FIRST_TIME = LocalDate.of(1900, 3, 1).atStartOfDay();

  private static final int LAST_YEAR = 9999;

  private final Workbook book;
  private final StructField[] columns;
  private final Invocation invocation;
  private final Map<String, CellStyle> styleOfFormat = new HashMap<>();
  private final List<CellStyle> styles;
  private final CellStyle textStyle;

  CellWriter(Workbook book, StructType schema, Invocation invocation) {
    this.book = book;
    this.columns = schema.fields();
    this.invocation = invocation;
    this.styles = Stream.of(columns).map(column -> styleOf(formatOf(column))).toList();
    this.textStyle = styleOf("@");
  }

  /** Returns the table with only numbers, truth values, local times and text. */
  static Dataset<Row> prepared(Dataset<Row> table) {
    StructField[] fields = table.schema().fields();
    String[] positions =
        IntStream.range(0, fields.length).mapToObj(at -> "c" + at).toArray(String[]::new);
    return table
        .toDF(positions)
        .select(
            IntStream.range(0, fields.length)
                .mapToObj(at -> prepared(functions.col(positions[at]), fields[at].dataType()))
                .toArray(Column[]::new));
  }

  private static Column prepared(Column column, DataType type) {
    if (type instanceof NumericType || type instanceof BooleanType) {
      return column;
    }
    if (isTime(type)) {
      return column.cast(DataTypes.TimestampNTZType);
    }
    if (type instanceof StructType || type instanceof ArrayType || type instanceof MapType) {
      return functions.to_json(column, ExactOptions.JSON);
    }
    return type instanceof BinaryType ? functions.hex(column) : column.cast(DataTypes.StringType);
  }

  private static boolean isTime(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }

  private String formatOf(StructField column) {
    DataType type = column.dataType();
    if (type instanceof DateType) {
      return invocation
          .options()
          .find(ExcelSink.DATE_FORMAT)
          .map(Rendered::text)
          .orElse("yyyy-mm-dd");
    }
    if (isTime(type)) {
      return invocation
          .options()
          .find(ExcelSink.TIMESTAMP_FORMAT)
          .map(Rendered::text)
          .orElse("yyyy-mm-dd hh:mm:ss");
    }
    if (type instanceof DecimalType decimal) {
      return StringUtils.removeEnd("0." + "0".repeat(Math.min(decimal.scale(), DIGITS_KEPT)), ".");
    }
    // The general format shows twelve digits as 1.23457E+11.
    return type instanceof LongType ? "0" : "General";
  }

  private CellStyle styleOf(String format) {
    return styleOfFormat.computeIfAbsent(
        format,
        absent -> {
          CellStyle style = book.createCellStyle();
          style.setDataFormat(book.createDataFormat().getFormat(format));
          return style;
        });
  }

  /** Returns how many characters a column needs, since a number that lacks room shows as ####. */
  int usualWidth(int column) {
    DataType type = columns[column].dataType();
    return type instanceof LongType
            || type instanceof DecimalType
            || (isTime(type) && !(type instanceof DateType))
        ? WIDTH_OF_LONG_VALUES
        : USUAL_WIDTH;
  }

  void writeHeader(SXSSFRow row, int firstColumn) {
    Font bold = book.createFont();
    bold.setBold(true);
    CellStyle style = book.createCellStyle();
    style.setFont(bold);
    for (int column = 0; column < columns.length; column++) {
      Cell cell = row.createCell(firstColumn + column);
      writeText(columns[column].name(), cell, column);
      cell.setCellStyle(style);
    }
  }

  void write(Row values, SXSSFRow row, int firstColumn) {
    for (int column = 0; column < columns.length; column++) {
      if (!values.isNullAt(column)) {
        write(values.get(column), row.createCell(firstColumn + column), column);
      }
    }
    if (row.getPhysicalNumberOfCells() == 0) {
      // With no cell at all, a row of nulls would be read as a gap.
      writeText("", row.createCell(firstColumn), 0);
    }
  }

  private void write(Object value, Cell cell, int column) {
    switch (value) {
      case Boolean truth -> cell.setCellValue(truth);
      case Number number when fits(number) -> {
        cell.setCellValue(
            number instanceof Float ? Double.parseDouble(number.toString()) : number.doubleValue());
        cell.setCellStyle(styles.get(column));
      }
      case LocalDateTime time when fits(time) -> {
        cell.setCellValue(time);
        cell.setCellStyle(styles.get(column));
      }
      case LocalDateTime time ->
          writeText(
              columns[column].dataType() instanceof DateType
                  ? time.toLocalDate().toString()
                  : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' '),
              cell,
              column);
      default ->
          writeText(
              value instanceof BigDecimal exact ? exact.toPlainString() : value.toString(),
              cell,
              column);
    }
  }

  private static boolean fits(Number number) {
    if (number instanceof BigDecimal exact) {
      return exact.stripTrailingZeros().precision() <= DIGITS_KEPT
          && exact.precision() - exact.scale() <= DIGITS_KEPT;
    }
    return number instanceof Long whole
        ? -FIRST_TOO_LONG < whole && whole < FIRST_TOO_LONG
        : Double.isFinite(number.doubleValue());
  }

  private static boolean fits(LocalDateTime time) {
    return !time.isBefore(FIRST_TIME)
        && time.getYear() <= LAST_YEAR
        && time.truncatedTo(ChronoUnit.MILLIS).equals(time);
  }

  /** The text format keeps it text even when someone edits the cell. */
  private void writeText(String text, Cell cell, int column) {
    String stored = CellText.escape(text);
    int most = SpreadsheetVersion.EXCEL2007.getMaxTextLength();
    if (stored.length() > most) {
      throw new ScriptException(
          invocation.path().position(),
          "the text for row %d of column %s has %,d characters, and a cell holds %,d"
              .formatted(cell.getRowIndex() + 1, columns[column].name(), stored.length(), most));
    }
    cell.setCellValue(stored);
    cell.setCellStyle(textStyle);
  }
}

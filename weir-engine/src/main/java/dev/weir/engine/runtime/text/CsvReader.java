package dev.weir.engine.runtime.text;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVInferSchema;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Reads CSV with Spark's parser and conversions, held to RFC 4180. */
public record CsvReader(ReadOptions options) implements TextReader {
  /** Spark would also take "12:30" for a time today, and drop digits past the microsecond. */
  private static final Pattern ISO_DATE_OR_TIME =
      Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?([T ][\\d:]+(\\.\\d{1,6}0*)?([^\\d.].*)?)?");

  private static final Shape.Style STYLE = new Shape.Style(DataTypes.IntegerType, false, false);

  @Override
  public boolean readsRanges() {
    return false;
  }

  @Override
  public StructType inferSchema(Inputs inputs) {
    List<String> names =
        inputs.whole().stream()
            .map(this::namesIn)
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElse(List.of());
    boolean typed = options.isSet("inferSchema");
    Shape shape = typed ? inputs.survey(input -> survey(input, names)) : new Shape();
    return DataTypes.createStructType(
        names.stream()
            .map(
                name ->
                    DataTypes.createStructField(
                        name, shape.field(name).type(STYLE).orElseThrow(), true))
            .toList());
  }

  private List<String> namesIn(TextInput input) {
    try (CsvTable table = new CsvTable(input, options)) {
      return table.names();
    }
  }

  private Shape survey(TextInput input, List<String> names) {
    Shape shape = new Shape();
    try (CsvTable table = new CsvTable(input, options)) {
      CSVInferSchema spark = new CSVInferSchema(table.csv());
      int[] places = placesOf(names, table);
      List<Shape> columns = names.stream().map(shape::field).toList();
      for (@Nullable String[] row = table.next(names.size());
          row != null;
          row = table.next(names.size())) {
        for (int column = 0; column < places.length; column++) {
          String field = places[column] < row.length ? row[places[column]] : null;
          if (field != null
              && !field.isEmpty()
              && !field.equals(table.csv().nullValue())
              && !columns.get(column).isText()) {
            note(field, columns.get(column), spark);
          }
        }
      }
    }
    return shape;
  }

  private static void note(String field, Shape column, CSVInferSchema spark) {
    CSVOptions csv = spark.options();
    if (column.numbers().add(field.toCharArray(), 0, field.length())) {
      return;
    }
    if (field.equals(csv.nanValue())
        || field.equals(csv.positiveInf())
        || field.equals(csv.negativeInf())
        || field.matches("-?Infinity")) {
      column.numbers().addSpecial();
    } else if (field.equalsIgnoreCase("true") || field.equalsIgnoreCase("false")) {
      column.add(DataTypes.BooleanType);
    } else if (csv.dateFormatOption().isDefined()
        || csv.timestampFormatInRead().isDefined()
        || ISO_DATE_OR_TIME.matcher(field).matches()) {
      DataType type = spark.inferField(DataTypes.DateType, field);
      column.add(type instanceof DatetimeType ? type : DataTypes.StringType);
    } else {
      column.add(DataTypes.StringType);
    }
  }

  /**
   * Finds each column in this file by its header, since the files of a folder may differ in order.
   */
  private int[] placesOf(List<String> columns, CsvTable table) {
    List<String> header = table.names();
    int[] byName =
        columns.stream()
            .mapToInt(column -> Iterables.indexOf(header, column::equalsIgnoreCase))
            .toArray();
    if (options.hasHeader()
        && header.size() == columns.size()
        && IntStream.of(byName).allMatch(place -> place >= 0)) {
      return byName;
    }
    boolean misplaced =
        IntStream.range(0, byName.length)
            .anyMatch(column -> byName[column] >= 0 && byName[column] != column);
    if (options.hasHeader() && misplaced && options.find(ReadOptions.SCHEMA_GIVEN).isPresent()) {
      throw table.bad(
          "this header, %s, fits the schema, %s, neither by name nor by position"
              .formatted(header, columns),
          "the schema must list every column");
    }
    if (options.hasHeader()
        && !header.isEmpty()
        && options.find(ReadOptions.SCHEMA_GIVEN).isEmpty()) {
      throw table.bad(
          "this header, %s, differs from the first file's, %s".formatted(header, columns),
          "load files with different columns separately");
    }
    return IntStream.range(0, columns.size()).toArray();
  }

  @Override
  public Iterator<InternalRow> read(TextInput input, StructType schema, StructType required) {
    return new Records(new CsvTable(input, options), schema, required);
  }

  private final class Records extends AbstractIterator<InternalRow> {
    /** One field to convert; {@code ordinal} is negative if it is only checked. */
    private record Cell(
        StructField column, int place, int ordinal, Function1<String, Object> convert) {}

    private final CsvTable table;
    private final int width;
    private final List<Cell> cells = new ArrayList<>();
    private final int corruptOrdinal;
    private final InternalRow row;

    Records(CsvTable table, StructType schema, StructType required) {
      List<String> wanted = List.of(required.fieldNames());
      List<StructField> columns =
          Stream.of(schema.fields())
              .filter(column -> !column.name().equals(options.corruptColumn()))
              .toList();
      int[] places = placesOf(columns.stream().map(StructField::name).toList(), table);
      UnivocityParser spark = new UnivocityParser(schema, table.csv());
      for (int index = 0; index < places.length; index++) {
        StructField column = columns.get(index);
        // Which rows are dropped must not depend on which columns a query uses.
        if (wanted.contains(column.name()) || !options.isStrict() || options.diverts()) {
          cells.add(
              new Cell(
                  column,
                  places[index],
                  wanted.indexOf(column.name()),
                  spark.makeConverter(column.name(), column.dataType(), true)));
        }
      }
      this.table = table;
      this.width = columns.size();
      this.corruptOrdinal = wanted.indexOf(options.corruptColumn());
      this.row = new GenericInternalRow(required.length());
    }

    @Override
    protected @Nullable InternalRow computeNext() {
      for (@Nullable String[] fields = table.next(width);
          fields != null;
          fields = table.next(width)) {
        boolean wellFormed = convert(fields) && fields.length == width;
        if (corruptOrdinal >= 0) {
          row.update(
              corruptOrdinal, wellFormed ? null : UTF8String.fromString(table.textOf(fields)));
        }
        if (wellFormed || !(options.isStrict() || options.dropsMalformed())) {
          return row;
        }
      }
      return endOfData();
    }

    private boolean convert(@Nullable String[] fields) {
      boolean wellFormed = true;
      for (Cell cell : cells) {
        Object value = null;
        try {
          value = cell.place < fields.length ? cell.convert.apply(fields[cell.place]) : null;
        } catch (Exception malformed) { // Scala throws checked exceptions without declaring them.
          if (options.isStrict()) {
            table.reject(
                fields,
                "'%s' in column %s is not of the type %s"
                    .formatted(
                        fields[cell.place],
                        cell.column.name(),
                        cell.column.dataType().simpleString()),
                ReadOptions.LENIENT_ADVICE);
            return false;
          }
          wellFormed = false;
        }
        if (cell.ordinal >= 0) {
          row.update(cell.ordinal, value);
        }
      }
      return wellFormed;
    }
  }
}

package dev.weir.engine.sources;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Preconditions;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.SparkOptionNames;
import dev.weir.engine.core.Durations;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.SaveOptions;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Step;
import dev.weir.engine.excel.ExcelOptions;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** The options that the file formats declare. Spark's other options for a format are handed on. */
final class FormatOptions {
  static final Option<StructType> SCHEMA =
      Schemas.columnsOption("schema", "The columns and their types, in place of inferred ones.");
  static final Option<Charset> ENCODING =
      Option.parsed(
          "encoding",
          "The text's encoding; UTF-8 by default.",
          "an encoding, such as UTF-8 or GBK",
          Charset::forName);
  static final Option<Charset> CHARSET =
      Option.parsed("charset", "Another name for encoding.", ENCODING.values(), Charset::forName);

  static final Option<Boolean> STREAM =
      Option.flag("stream", "Whether to read the folder as a stream, oldest file first.");
  static final Option<Integer> FILES_PER_BATCH =
      Option.count("maxFilesPerTrigger", "How many files a stream's batch takes at most.", 1);

  static final Option<Duration> REFRESH =
      Durations.intervalOption(
          "refreshInterval", "How often a stream that uses this table reads it again.");

  private static final Option<String> MODE =
      Option.choice(
          "mode",
          "What a malformed row does; FAILFAST, the default, stops the script.",
          Stream.of("FAILFAST", "DROPMALFORMED", "PERMISSIVE")
              .collect(toMap(mode -> mode, mode -> mode)));
  private static final Option<Boolean> HEADER =
      Option.flag("header", "Whether the first row names the columns; false by default.");
  private static final Option<Rendered> SEPARATOR =
      Option.text(
          "sep",
          "The field separator. Without it, a header shows whether it is a comma, semicolon, tab or bar.");

  static final Option<Rendered> SPARK_FORMAT =
      Option.text(
          "implClass", "The name or class of a Spark format, to use as it is in place of Weir's.");

  /** How values are spelt, in the formats that have only text. */
  private static final OptionSet SPELLINGS =
      OptionSet.of(
          SCHEMA,
          MODE,
          Option.text("nullValue", "The text that stands for null, such as NA."),
          Option.choice(
              "decimalMark",
              "What stands before a number's fraction. Without it, inference tells from the values.",
              Map.of(".", '.', ",", ',')),
          Option.choice(
              "dateOrder",
              "Whether 01/02/2024 has its day or its month first. Without it, inference tells from the values.",
              Map.of("dmy", true, "mdy", false)),
          Option.text(
              "dateFormat",
              "The pattern of dates in a spelling that Weir does not know, such as M/d/yy."),
          Option.text(
              "timestampFormat",
              "The pattern of timestamps in a spelling that Weir does not know."));

  private static final OptionSet ROWS_AND_COLUMNS =
      SPELLINGS.and(
          Option.flag("inferSchema", "Whether to find the columns' types; otherwise all are text."),
          Option.count(
              "skipFirstNLines",
              "How many lines to leave out at the top of each file. Without it, a title above the header is found.",
              0),
          Option.flag(
              "skipUnitsRow",
              "Whether to leave out the row below the header. Without it, a row of units there is an error."),
          Option.count(
              "skipLastNLines",
              "How many lines to leave out at the end of each file. Without it, a row of totals there is an error.",
              0));

  static final OptionSet CSV_IN =
      ROWS_AND_COLUMNS
          .and(
              HEADER,
              SEPARATOR,
              ENCODING,
              CHARSET,
              Option.flag(
                  "keepEmptyRows",
                  "Whether a row of bare separators is a row of nulls; by default it is left out."))
          .handingOn(SparkOptionNames::csvToRead);

  static final OptionSet EXCEL_IN =
      ROWS_AND_COLUMNS
          .and(
              ExcelOptions.HEADER,
              ExcelOptions.ADDRESS,
              ExcelOptions.SHEET,
              ExcelOptions.PASSWORD,
              ExcelOptions.UNPACKED_LIMIT,
              Option.flag(
                  "treatEmptyValuesAsNulls",
                  "Whether a cell of empty text is null; true by default."),
              Option.flag(
                  "usePlainNumberFormat",
                  "Whether to drop the zeros that a format such as 00000 shows before a number."),
              Option.flag(
                  "addColorColumns",
                  "Whether to add a column NAME_color for each, with the cell's fill as ARGB in hexadecimal."),
              Option.count("excerptSize", "Has no effect: inference reads every row.", 1),
              Option.count(
                  "maxRowsInMemory", "Has no effect: rows are always read one at a time.", 1))
          .handingOn(SparkOptionNames::toListFiles);

  private static final Option<Rendered> ROW_TAG =
      Option.text("rowTag", "The element that is a row; ROW by default.");
  private static final Option<Rendered> ATTRIBUTE_PREFIX =
      Option.text(
          "attributePrefix", "What the name of an attribute's column starts with; _ by default.");
  private static final Option<Rendered> VALUE_TAG =
      Option.text(
          "valueTag",
          "The field for the text of an element that has attributes too; _VALUE by default.");

  static final OptionSet XML_IN =
      SPELLINGS
          .and(ROW_TAG, ATTRIBUTE_PREFIX, VALUE_TAG, ENCODING, CHARSET)
          .handingOn(SparkOptionNames::xmlToRead);

  static final OptionSet TEXT_IN =
      OptionSet.of(
              ENCODING,
              CHARSET,
              Option.flag("wholetext", "Whether each file is one row; by default each line is."),
              Option.parsed(
                  "lineSep",
                  "What ends a line; by default LF, CR or CRLF.",
                  "text that is not empty",
                  end -> {
                    Preconditions.checkArgument(!end.isEmpty());
                    return end;
                  }))
          .handingOn(SparkOptionNames::toListFiles);

  static final OptionSet ORC_IN =
      OptionSet.of(SCHEMA).handingOn(SparkOptionNames::orcToRead, "orc.");

  static final OptionSet AVRO_IN = OptionSet.of(SCHEMA).handingOn(SparkOptionNames::avroToRead);

  static final OptionSet LIBSVM_IN =
      OptionSet.of(
              Option.count(
                  "numFeatures",
                  "The length of the vectors; by default the highest index in the files.",
                  1),
              Option.choice(
                  "vectorType",
                  "How the vectors are stored; sparse by default.",
                  Map.of("sparse", true, "dense", false)))
          .handingOn(SparkOptionNames::toListFiles);

  static final OptionSet BINARY_IN = OptionSet.of().handingOn(SparkOptionNames::toListFiles);

  static final OptionSet IMAGE_IN =
      OptionSet.of(
              Option.flag(
                  "dropInvalid",
                  "Whether to leave out the files that are no images; by default they have the height -1."))
          .handingOn(SparkOptionNames::toListFiles);

  static final OptionSet JSON_IN =
      OptionSet.of(
              SCHEMA,
              ENCODING,
              CHARSET,
              MODE,
              Option.flag(
                  "multiLine",
                  "Whether records may be spread over lines. Without it, the start of each file tells."))
          .handingOn(SparkOptionNames::jsonToRead);
  static final OptionSet PARQUET_IN =
      OptionSet.of(SCHEMA).handingOn(SparkOptionNames::parquetToRead, "parquet.");

  private static final OptionSet ANY_OUT =
      StreamOptions.ALL.and(SaveOptions.FILE_COUNT, SaveOptions.DYNAMIC_OVERWRITE, SPARK_FORMAT);
  static final OptionSet CSV_OUT =
      ANY_OUT
          .and(
              HEADER,
              Option.text("sep", "The field separator; a comma by default."),
              ENCODING,
              CHARSET)
          .handingOn(SparkOptionNames::csvToWrite);
  static final OptionSet JSON_OUT =
      ANY_OUT.and(ENCODING, CHARSET).handingOn(SparkOptionNames::jsonToWrite);
  static final OptionSet PARQUET_OUT =
      ANY_OUT.handingOn(SparkOptionNames::parquetToWrite, "parquet.");

  static final OptionSet ORC_OUT = ANY_OUT.handingOn(SparkOptionNames::orcToWrite, "orc.");

  static final OptionSet AVRO_OUT = ANY_OUT.handingOn(SparkOptionNames::avroToWrite);

  static final OptionSet XML_OUT =
      ANY_OUT
          .and(
              ROW_TAG,
              Option.text("rootTag", "The element round all rows; ROWS by default."),
              ATTRIBUTE_PREFIX,
              VALUE_TAG,
              ENCODING,
              CHARSET)
          .handingOn(SparkOptionNames::xmlToWrite);

  static final OptionSet LIBSVM_OUT = ANY_OUT;

  private FormatOptions() {}

  /**
   * A Spark format of the script's choice may do anything, and so may a class that a format loads.
   */
  static Step authorizing(Step step, Options given) {
    Step authorized =
        given
            .find(SPARK_FORMAT)
            .map(format -> step.needing(Access.Kind.RUN_CODE, format.text()))
            .orElse(step);
    for (String option : given.asText().keySet()) {
      if (option.matches("(?i)(parquet|orc)\\..*(class|factory|provider|path|url|file).*")) {
        authorized = authorized.needing(Access.Kind.RUN_CODE, option);
      }
    }
    return authorized;
  }

  /** Returns the options as Weir's text readers take them. */
  static Map<String, String> forReading(Invocation invocation) {
    Map<String, String> text = forSpark(invocation);
    text.remove(SCHEMA.name());
    invocation
        .options()
        .find(SCHEMA)
        .ifPresent(columns -> text.put(ReadOptions.SCHEMA_GIVEN, String.valueOf(columns.length())));
    return text;
  }

  /**
   * A script's strings keep their backslashes, so a lone one or a quote is written behind another.
   */
  static Map<String, String> forSpark(Invocation invocation) {
    Map<String, String> text = invocation.options().asText();
    text.putAll(FileFormat.settings(invocation));
    for (String option : List.of("quote", "escape")) {
      text.computeIfPresent(option, (name, value) -> value.replaceFirst("^\\\\([\\\\\"'])$", "$1"));
    }
    return text;
  }
}

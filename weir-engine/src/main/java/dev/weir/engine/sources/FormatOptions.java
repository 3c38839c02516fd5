package dev.weir.engine.sources;

import static java.util.stream.Collectors.toMap;

import dev.weir.engine.catalyst.SparkOptionNames;
import dev.weir.engine.core.Durations;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** The options that the file formats declare. Spark's other options for a format are handed on. */
final class FormatOptions {
  static final Option<StructType> SCHEMA =
      Schemas.columnsOption("schema", "The columns and their types, in place of inferred ones.");
  static final Option<Integer> FILE_COUNT =
      Option.count("fileNum", "How many files to write, in each partition at most.", 1);
  static final Option<Boolean> DYNAMIC_OVERWRITE =
      Option.choice(
          "partitionOverwriteMode",
          "With dynamic, an overwrite replaces only the partitions that it writes.",
          Map.of("static", false, "dynamic", true));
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

  static final OptionSet CSV_IN =
      OptionSet.of(
              HEADER,
              SEPARATOR,
              SCHEMA,
              ENCODING,
              CHARSET,
              MODE,
              Option.flag(
                  "inferSchema", "Whether to find the columns' types; otherwise all are text."),
              Option.count(
                  "skipFirstNLines", "How many lines to leave out at the top of each file.", 0))
          .handingOn(SparkOptionNames::csvToRead);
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

  private static final OptionSet ANY_OUT = StreamOptions.ALL.and(FILE_COUNT, DYNAMIC_OVERWRITE);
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

  private FormatOptions() {}

  /** Returns the options as Weir's text readers take them. */
  static Map<String, String> forReading(Options options) {
    Map<String, String> text = options.asText();
    if (text.remove(SCHEMA.name()) != null) {
      text.put(ReadOptions.SCHEMA_GIVEN, "true");
    }
    return text;
  }
}

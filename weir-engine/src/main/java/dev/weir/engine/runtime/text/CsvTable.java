package dev.weir.engine.runtime.text;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringEscapeUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.execution.datasources.csv.CSVUtils;
import org.jspecify.annotations.Nullable;

/** One CSV input as a table: its separator, its column names, and its rows of that width. */
final class CsvTable implements Closeable {
  private static final List<String> OTHER_SEPARATORS = List.of(";", "\t", "|");
  private static final int RECORDS_SAMPLED = 20;

  private final ReadOptions options;
  private final CSVOptions csv;
  private final CsvRecords records;
  private final List<String> names;
  private final long firstLine;
  private @Nullable String @Nullable [] pending;
  private boolean atFirst;

  CsvTable(TextInput input, ReadOptions given) {
    this.options = withStatedSeparator(input, given);
    this.csv =
        sparkOptions(
            options,
            options.find("sep", "delimiter").orElseGet(() -> findSeparator(input, options)));
    this.records = new CsvRecords(input, options, csv);
    @Nullable String[] first = records.next();
    this.firstLine = records.line();
    this.pending = csv.headerFlag() ? null : first;
    this.atFirst = first == null || !csv.headerFlag();
    @Nullable String[] trimmed = first == null ? new String[0] : StringUtils.stripAll(first);
    if (csv.headerFlag()
        && trimmed.length > 2
        && Stream.of(trimmed).skip(1).allMatch(StringUtils::isEmpty)) {
      throw records.bad("this line looks like a title, not a header", skipAdvice());
    }
    this.names = List.of(CSVUtils.makeSafeHeader(trimmed, false, csv));
  }

  /** Excel may start a file with a line such as "sep=;". */
  private static ReadOptions withStatedSeparator(TextInput input, ReadOptions given) {
    char[] start = new char["sep=;\n".length()];
    try (BufferedReader text = input.openText(given.charset())) {
      if (text.read(start) < start.length || !new String(start).matches("sep=.[\r\n]")) {
        return given;
      }
    } catch (IOException failure) {
      throw input.unreadable(failure, given.charset());
    }
    ReadOptions stated = ReadOptions.of(given.values(), given.timeZone());
    stated.values().putIfAbsent("sep", String.valueOf(start["sep=".length()]));
    stated.values().putIfAbsent("skipFirstNLines", "1");
    return stated;
  }

  static CSVOptions sparkOptions(ReadOptions options, String separator) {
    String quote = options.find("quote").orElse("\"");
    String strayQuotes = options.isStrict() ? "RAISE_ERROR" : "STOP_AT_DELIMITER";
    Map<String, String> rfc4180 =
        Map.of(
            "sep",
            separator,
            "escape",
            quote,
            "multiLine",
            "true",
            "unescapedQuoteHandling",
            strayQuotes);
    TreeMap<String, String> values = new TreeMap<>(options.values());
    // Quoted line breaks are always read, and they are what this option allows.
    values.remove("multiLine");
    return new CSVOptions(
        new ReadOptions(values, options.timeZone()).forSpark(rfc4180),
        false,
        options.timeZone(),
        options.corruptColumn());
  }

  /** Keeps the comma unless the first record has none, and another separator gives even rows. */
  private static String findSeparator(TextInput input, ReadOptions options) {
    List<Integer> byComma = widths(input, options, ",");
    if (!byComma.isEmpty() && byComma.get(0) > 1 && (options.hasHeader() || isEven(byComma))) {
      return ",";
    }
    for (String separator : OTHER_SEPARATORS) {
      List<Integer> widths = widths(input, options, separator);
      if (!widths.isEmpty() && widths.get(0) > 1 && (options.hasHeader() || isEven(widths))) {
        if (options.hasHeader()) {
          return separator;
        }
        String shown = StringEscapeUtils.escapeJava(separator);
        throw input.badLine(
            1,
            "every row holds '%s', which may or may not be the separator".formatted(shown),
            "settle it with sep=\"%s\" or sep=\",\"".formatted(shown));
      }
    }
    return ",";
  }

  private static boolean isEven(List<Integer> widths) {
    return Set.copyOf(widths).size() == 1;
  }

  private static List<Integer> widths(TextInput input, ReadOptions options, String separator) {
    List<Integer> widths = new ArrayList<>();
    int wanted = options.hasHeader() ? 1 : RECORDS_SAMPLED;
    try (CsvRecords sample = new CsvRecords(input, options, sparkOptions(options, separator))) {
      for (@Nullable String[] record = sample.next();
          record != null;
          record = widths.size() < wanted ? sample.next() : null) {
        widths.add(record.length);
      }
    } catch (BadDataException notThisSeparator) {
      return widths;
    }
    return widths;
  }

  CSVOptions csv() {
    return csv;
  }

  /** Returns no names for an empty input. */
  List<String> names() {
    return names;
  }

  /** Returns the next row or null. Only in permissive mode may it have another width. */
  @Nullable String @Nullable [] next(int width) {
    while (true) {
      @Nullable String[] row = atFirst ? pending : records.next();
      atFirst = false;
      if (row == null || row.length == width) {
        return row;
      }
      if (options.isStrict()) {

        reject(
            row,
            "this row has %d %s where %d %s expected"
                .formatted(
                    row.length,
                    row.length == 1 ? "field" : "fields",
                    width,
                    width == 1 ? "is" : "are"),
            advice(row, width));
      } else if (!options.dropsMalformed()) {
        return row;
      }
    }
  }

  private String advice(@Nullable String[] row, int width) {
    if (width == 1 && row.length > 1) {
      return "if line " + firstLine + " is a title, " + skipAdvice();
    }
    return Stream.of(row).anyMatch(field -> field != null && field.matches("(?s) +\".*"))
        ? "a quote counts only at the very start of a field; ignoreLeadingWhiteSpace=\"true\" allows blanks before it"
        : ReadOptions.LENIENT_ADVICE;
  }

  private static String skipAdvice() {
    return "skipFirstNLines=\"N\" leaves out the N lines above the header";
  }

  /** Fails, unless there is a side path to take the row. */
  void reject(@Nullable String[] row, String reason, String advice) {
    records.reject(bad(reason, advice), textOf(row));
  }

  String textOf(@Nullable String[] row) {
    return StringUtils.join(row, csv().delimiter());
  }

  BadDataException bad(String reason, String advice) {
    return records.bad(reason, advice);
  }

  @Override
  public void close() {
    records.close();
  }
}

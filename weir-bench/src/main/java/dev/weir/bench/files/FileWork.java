package dev.weir.bench.files;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.weir.bench.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reading or writing some rows in one format. The answer is a query's over the files.
 *
 * @param options those that both engines take
 * @param query over the table {@code t}
 */
record FileWork(
    String name, Kind kind, String format, int rows, Map<String, String> options, String query) {
  /** What is timed. */
  enum Kind {
    READ,
    WRITE,
    /** Both, on so few rows that only the fixed costs count. */
    ROUND_TRIP
  }

  static final String SCHEMA =
      "id bigint, shop int, item string, note string, qty int, price double, day date, at timestamp";

  private static final String SOME_COLUMNS =
      "select sum(qty * price) + count(distinct shop) from t";
  private static final String ALL_COLUMNS =
      "select sum(id % 7 + shop + length(item) + length(note) + qty * price + day(day) + minute(\"at\")) from t";

  private static final int LARGE = 2_000_000;
  private static final int SMALL = 1_000;

  /** The workbook that is read in a small heap. */
  static final FileWork WORKBOOK =
      new FileWork(
          "files: excel, 1 GB heap",
          Kind.READ,
          "excel",
          1_000_000,
          Map.of("header", "true", "inferSchema", "true"),
          SOME_COLUMNS);

  static List<FileWork> matching(String pattern) {
    List<FileWork> all = new ArrayList<>();
    for (String format : List.of("csv", "json")) {
      Map<String, String> header = format.equals("csv") ? Map.of("header", "true") : Map.of();
      Map<String, String> given = with(header, "schema", SCHEMA);
      Map<String, String> inferred =
          format.equals("csv") ? with(header, "inferSchema", "true") : header;
      all.add(
          new FileWork(
              "files: " + format + ", schema given, 3 of 8 columns",
              Kind.READ,
              format,
              LARGE,
              given,
              SOME_COLUMNS));
      all.add(
          new FileWork(
              "files: " + format + ", schema given, all columns",
              Kind.READ,
              format,
              LARGE,
              given,
              ALL_COLUMNS));
      all.add(
          new FileWork(
              "files: " + format + ", schema inferred",
              Kind.READ,
              format,
              LARGE,
              inferred,
              SOME_COLUMNS));
      all.add(
          new FileWork(
              "files: " + format + ", schema inferred, small",
              Kind.READ,
              format,
              SMALL,
              inferred,
              SOME_COLUMNS));
      all.add(of(Kind.WRITE, format, LARGE / 4, inferred, SOME_COLUMNS));
      all.add(of(Kind.ROUND_TRIP, format, SMALL, inferred, SOME_COLUMNS));
    }
    for (String format : List.of("parquet", "orc", "avro")) {
      addAll(all, format, LARGE / 4, Map.of(), SOME_COLUMNS);
    }
    addAll(all, "xml", LARGE / 40, Map.of("rowTag", "ROW"), SOME_COLUMNS);
    addAll(all, "excel", LARGE / 40, WORKBOOK.options, SOME_COLUMNS);
    addAll(all, "libsvm", LARGE / 10, Map.of(), "select sum(label) from t");
    all.add(of(Kind.READ, "text", LARGE, Map.of(), "select sum(length(value)) from t"));
    all.add(of(Kind.WRITE, "text", SMALL, Map.of(), "select sum(length(value)) from t"));
    all.add(of(Kind.READ, "binaryFile", SMALL, Map.of(), "select sum(length(content)) from t"));
    all.add(of(Kind.READ, "image", SMALL / 4, Map.of(), "select sum(length(image.data)) from t"));
    all.add(WORKBOOK);
    return all.stream().filter(work -> Pattern.compile(pattern).matcher(work.name).find()).toList();
  }

  private static void addAll(
      List<FileWork> all, String format, int rows, Map<String, String> options, String query) {
    all.add(of(Kind.READ, format, rows, options, query));
    all.add(of(Kind.WRITE, format, rows, options, query));
    all.add(of(Kind.ROUND_TRIP, format, SMALL, options, query));
  }

  private static FileWork of(
      Kind kind, String format, int rows, Map<String, String> options, String query) {
    // Reading back is not timed, so it checks every column that was written.
    boolean checksAll = kind == Kind.WRITE && query.equals(SOME_COLUMNS);
    return new FileWork(
        "files: " + format + ", " + kind.name().toLowerCase(Locale.ROOT).replace('_', ' '),
        kind,
        format,
        rows,
        options,
        checksAll ? ALL_COLUMNS : query);
  }

  private static Map<String, String> with(Map<String, String> options, String name, String value) {
    return ImmutableMap.<String, String>builder().putAll(options).put(name, value).buildOrThrow();
  }

  /** Spark has no Excel, and does not write a file for each row. */
  boolean sparkHasIt() {
    return !format.equals("excel") && !(format.equals("text") && kind == Kind.WRITE);
  }

  boolean duckHasIt() {
    return kind == Kind.READ && (format.equals("csv") || format.equals("json"));
  }

  Map<String, String> optionsToWrite() {
    return Maps.filterKeys(
        options, option -> !option.equals("schema") && !option.equals("inferSchema"));
  }

  /** Returns the query in Spark's way of quoting names. */
  String sparkQuery() {
    return query.replace('"', '`');
  }

  /** Returns the Parquet files that hold the rows to write. */
  Path source() {
    return folder().resolve((format.equals("libsvm") ? "points-" : "orders-") + rows);
  }

  /** Returns the files to read, which are prepared once. */
  Path input() {
    return folder().resolve(format + "-" + rows);
  }

  Path output() {
    return folder().resolve("written-" + format);
  }

  private static Path folder() {
    return Jvm.workFolder().resolve("files");
  }
}

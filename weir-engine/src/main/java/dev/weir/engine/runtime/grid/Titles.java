package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the header below a title, an export's details or a row of group names, and the units below
 * the header. Rows are left out only on evidence, since one taken for a title by mistake would be
 * lost without a word.
 */
final class Titles {
  static final String ADVICE =
      "skipFirstNLines=\"N\" leaves out the N lines above the header; \"0\" makes the first the header";

  private static final int MOST_ROWS = 20;
  private static final int LONGEST_UNIT = 12;

  private Titles() {}

  /** Returns how many rows of a sample that is not empty stand above its header. */
  static int count(Sample sample, LongFunction<Place> places) {
    List<Sample.Line> rows = sample.rows();
    int fullest = rows.stream().mapToInt(Sample.Line::filled).max().orElseThrow();
    int widest = rows.stream().mapToInt(Sample.Line::extent).max().orElseThrow();
    int count = 0;
    while (count < Math.min(MOST_ROWS, rows.size() - 1)
        && isSparse(rows.get(count), fullest, widest)) {
      count++;
    }
    if (count == 0 || isSparse(rows.get(count), fullest, widest)) {
      refuseHeaderBelowGap(rows, places);
      return 0;
    }
    Sample.Line first = rows.get(0);
    Sample.Line row = rows.get(count);
    List<Sample.Line> below = rows.subList(count + 1, rows.size());
    if (isHeader(rows.subList(0, count), row, below)) {
      // The first row may as well be a header with unnamed columns, and this one data.
      if (mayBeHeader(first)
          ? !(namesTypedColumn(row, below)
              && (row.followsGap() || 2 * first.filled() < row.filled()))
          : !isSetApart(rows.subList(0, count), row) && !namesMostlyTypedColumn(row, below)) {
        throw twoHeaders(row, places);
      }
      return count;
    }
    if (first.filled() == 1 && first.width() > 2) {
      throw places.apply(first.number()).bad("this line looks like a title, not a header", ADVICE);
    }
    return 0;
  }

  private static boolean mayBeHeader(Sample.Line row) {
    return row.filled() > 1
        && row.filled() == row.extent()
        && !row.values().get(0).strip().matches("(?s).*[:\\uFF1A]");
  }

  /** Tells whether a row has a word over a column of nothing but numbers and dates. */
  private static boolean namesTypedColumn(Sample.Line row, List<Sample.Line> below) {
    return columnsNamedBy(row, below)
        .anyMatch(values -> values.size() > 1 && values.stream().allMatch(Titles::isNumberOrDate));
  }

  private static boolean namesMostlyTypedColumn(Sample.Line row, List<Sample.Line> below) {
    return columnsNamedBy(row, below)
        .anyMatch(values -> {
          List<String> known =
              values.stream().filter(value -> !CellReader.standsForNoValue(value.strip())).toList();
          return 2 * known.stream().filter(Titles::isNumberOrDate).count() > known.size();
        });
  }

  /** Returns the values under each word of a row. */
  private static Stream<List<String>> columnsNamedBy(Sample.Line row, List<Sample.Line> below) {
    return IntStream.range(0, row.width())
        .filter(place ->
            row.hasValueAt(place) && !CellReader.standsForNoValue(row.values().get(place).strip()))
        .mapToObj(place ->
            below.stream()
                .filter(next -> next.hasValueAt(place))
                .map(next -> next.values().get(place))
                .toList());
  }

  /** Details that are as wide as the table look like its first rows. */
  private static void refuseHeaderBelowGap(List<Sample.Line> rows, LongFunction<Place> places) {
    for (int index = 1; index < Math.min(MOST_ROWS, rows.size()); index++) {
      Sample.Line row = rows.get(index);
      if (row.followsGap()
          && row.filled() >= Math.max(2, rows.get(0).filled())
          && row.values().stream().noneMatch(Titles::isNumberOrDate)
          && namesTypedColumn(row, rows.subList(index + 1, rows.size()))) {
        throw twoHeaders(row, places);
      }
    }
  }

  private static RuntimeException twoHeaders(Sample.Line row, LongFunction<Place> places) {
    return places
        .apply(row.number())
        .bad("either this line or the first may be the header", ADVICE);
  }

  /** A title is one cell, and details are pairs, or at most half a row. */
  private static boolean isSparse(Sample.Line row, int fullest, int widest) {
    return row.filled() < fullest
        && row.filled() <= Math.max(2, fullest / 2)
        && (row.extent() < widest || (row.filled() == 1 && fullest > 2));
  }

  private static boolean isHeader(
      List<Sample.Line> above, Sample.Line row, List<Sample.Line> below) {
    long fitting = below.stream().filter(next -> next.width() == row.width()).count();
    if (2 * fitting < below.size() || (below.isEmpty() && above.get(0).filled() > 1)) {
      return false;
    }
    if (row.values().stream().anyMatch(Titles::isNumberOrDate)) {
      // Years and months may name columns, but then only a gap right above tells them from data.
      return row.followsGap()
          && above.stream().allMatch(title -> title.filled() == 1)
          && !isNumberOrDate(row.values().get(0));
    }
    return isSetApart(above, row)
        || below.stream().flatMap(next -> next.values().stream()).anyMatch(Titles::isNumberOrDate);
  }

  private static boolean isSetApart(List<Sample.Line> above, Sample.Line row) {
    return row.followsGap() || above.stream().skip(1).anyMatch(Sample.Line::followsGap);
  }

  /**
   * Tells whether the first of the rows below a header is to be left out, as the columns' units.
   */
  static boolean hasUnits(List<Sample.Line> rows, ReadOptions options, LongFunction<Place> places) {
    if (rows.isEmpty() || options.find("skipUnitsRow").isPresent()) {
      return !rows.isEmpty() && options.isSet("skipUnitsRow");
    }
    if (options.isStrict()
        && !options.diverts()
        && looksLikeUnits(rows.get(0), rows.subList(1, rows.size()))) {
      throw places
          .apply(rows.get(0).number())
          .bad(
              "this row looks like units, not data",
              "skipUnitsRow=\"true\" leaves it out, and \"false\" keeps it");
    }
    return false;
  }

  /** Units are short words that stand over numbers only, and over no other column. */
  private static boolean looksLikeUnits(Sample.Line row, List<Sample.Line> below) {
    List<Integer> filled = IntStream.range(0, row.width()).filter(row::hasValueAt).boxed().toList();
    List<String> words = filled.stream().map(place -> row.values().get(place).strip()).toList();
    return below.size() > 1
        && row.width() > 1
        && words.stream().allMatch(word -> word.length() <= LONGEST_UNIT && !isNumberOrDate(word))
        && !words.stream()
            .allMatch(
                word -> CellReader.standsForNoValue(word) || word.matches("(?i)-?inf(inity)?"))
        && below.stream()
            .allMatch(next ->
                filled.stream()
                    .allMatch(place ->
                        next.hasValueAt(place) && isNumberOrDate(next.values().get(place))));
  }

  private static boolean isNumberOrDate(String value) {
    char[] text = value.strip().toCharArray();
    SpeltNumber number = new SpeltNumber();
    return text.length > 0
        && (number.read(text, 0, text.length, '.')
            || number.read(text, 0, text.length, ',')
            || new SpeltTime().read(text, 0, text.length));
  }
}

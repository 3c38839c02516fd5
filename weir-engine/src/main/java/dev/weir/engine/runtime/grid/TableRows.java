package dev.weir.engine.runtime.grid;

import com.google.common.primitives.Ints;
import dev.weir.engine.runtime.bytes.ByteWords;
import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A grid's rows under given columns, without the gaps, and checked to be rows of the table. */
final class TableRows {
  private static final List<String> TOTALS =
      List.of(
          "total",
          "totals",
          "grand total",
          "totale",
          "totaal",
          "summe",
          "gesamt",
          "итого",
          "合计",
          "总计",
          "合計");

  private static final int SMALL_LETTERS = 0x20202020;

  /** The first four bytes of the words, in every letter case. */
  private static final int[] STARTS_OF_TOTALS =
      TOTALS.stream()
          .flatMap(word ->
              Stream.of(
                  word,
                  word.toUpperCase(Locale.ROOT),
                  StringUtils.capitalize(word),
                  StringUtils.swapCase(StringUtils.capitalize(word))))
          .mapToInt(word -> ByteWords.firstFour(word) | SMALL_LETTERS)
          .distinct()
          .toArray();

  private static final int MOST_REMARKS = 5;

  private final TextInput input;
  private final Grid grid;
  private final List<Integer> labelPlaces;
  private final int firstLabel;
  private final Cells row = new Cells();
  private final int[] places;
  private final int[] unnamedPlaces;
  private final int width;
  private final boolean strict;
  private final boolean dropsMalformed;
  private final boolean needsWholeRows;
  private final boolean keepsEmptyRows;
  private final boolean looksForTotal;
  private boolean wellFormed;
  private long count;
  private int remarks;
  private @Nullable Place total;

  TableRows(TextInput input, Grid grid, List<String> columns, ReadOptions options) {
    Heading heading = grid.heading().arrangedAs(columns, options, grid.headingPlace());
    this.input = input;
    this.grid = grid;
    this.labelPlaces = heading.places().stream().sorted().limit(2).toList();
    this.firstLabel = labelPlaces.isEmpty() ? 0 : labelPlaces.get(0);
    this.places = Ints.toArray(heading.places());
    this.width = heading.width();
    Set<Integer> named = Set.copyOf(heading.places());
    this.unnamedPlaces =
        IntStream.range(0, width).filter(place -> !named.contains(place)).toArray();
    this.strict = options.isStrict();
    this.dropsMalformed = options.dropsMalformed();
    this.needsWholeRows = !strict || options.diverts();
    this.keepsEmptyRows = options.isSet("keepEmptyRows") && width > 1;
    this.looksForTotal =
        !needsWholeRows
            && places.length > 1
            && grid.reachesEnd()
            && options.find("skipLastNLines").isEmpty();
  }

  /** Tells whether a malformed row is more than an error, so that all its cells matter. */
  boolean needsWholeRows() {
    return needsWholeRows;
  }

  int placeOf(int column) {
    return places[column];
  }

  /** Saves the copying of a column's text from now on, where nothing else needs it. */
  void ignore(int column) {
    if (!needsWholeRows && !(looksForTotal && labelPlaces.contains(places[column]))) {
      row.ignore(places[column]);
    }
  }

  /** Returns the next row, or null. Only in permissive mode may it be malformed. */
  @Nullable Cells next() {
    while (grid.next(row)) {
      if (row.isGap() && !(keepsEmptyRows && row.count() == width)) {
        continue;
      }
      wellFormed = row.count() == width && strayPlace() < 0;
      if (looksForTotal) {
        noteLabel();
      }
      if (!wellFormed && strict) {
        reject(complaint());
      } else if (wellFormed || !dropsMalformed) {
        return row;
      }
    }
    if (total != null && (count > 2 || input.start() > 0)) {
      throw total.bad(
          "this last row looks like a total, which would be counted with the rows above it",
          "skipLastNLines=\"%d\" leaves it out, and \"0\" keeps it".formatted(1 + remarks));
    }
    grid.close();
    return null;
  }

  /** The label may stand beside an empty id, and a few remarks may follow its row. */
  private void noteLabel() {
    int place = row.isBlank(firstLabel) ? labelPlaces.get(1) : firstLabel;
    if (!row.isBlank(place)
        && mayBeTotal(row.bytes(), place)
        && isTotal(row.trimmedStart(place), row.trimmedEnd(place))) {
      total = grid.place();
      remarks = 0;
    } else if (total != null && (row.filled() > 1 || ++remarks > MOST_REMARKS)) {
      total = null;
    }
    count++;
  }

  /** Spares most rows their decoding: a label must start as one of the words does. */
  private static boolean mayBeTotal(@Nullable ByteCells cells, int place) {
    if (cells == null || !cells.startsFilled(place)) {
      return true;
    }
    int start = (int) ByteWords.at(cells.bytes(), cells.start(place)) | SMALL_LETTERS;
    for (int word : STARTS_OF_TOTALS) {
      if (word == start) {
        return true;
      }
    }
    return false;
  }

  private boolean isTotal(int from, int to) {
    char[] text = row.text();
    if (!Character.isLetter(text[from])) {
      return false;
    }
    for (String word : TOTALS) {
      int end = from + word.length();
      if (end <= to
          && CellReader.spells(word, text, from, end)
          && new String(text, end, to - end).matches("(?s)\\s*([:(\\uFF1A\\uFF08].*)?")) {
        return true;
      }
    }
    return false;
  }

  private int strayPlace() {
    for (int place : unnamedPlaces) {
      if (!row.isBlank(place)) {
        return place;
      }
    }
    return -1;
  }

  private Complaint complaint() {
    return row.count() != width
        ? grid.wrongWidth(row, width)
        : new Complaint(
            "this row has a value in column %d, which has no name and is empty at the top"
                .formatted(strayPlace() + 1),
            "name the column in the header; " + ReadOptions.LENIENT_ADVICE);
  }

  boolean isWellFormed() {
    return wellFormed;
  }

  /** Fails, unless there is a side path to take the latest row. */
  void reject(Complaint complaint) {
    input.reject(complaint.at(grid.place()), text());
  }

  String text() {
    return grid.textOf(row);
  }
}

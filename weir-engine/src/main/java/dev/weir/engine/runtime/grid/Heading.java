package dev.weir.engine.runtime.grid;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * A table's columns.
 *
 * @param names none, if the input is empty
 * @param places where in a row each column is. The other places have no name, and must be blank
 * @param width how many cells a row has
 * @param header the row that names the columns
 * @param lastRow the last row that is not data: the header, or the units below it
 */
public record Heading(
    List<String> names,
    List<Integer> places,
    int width,
    Optional<Sample.Line> header,
    Optional<Sample.Line> lastRow) {
  /** Finds the columns of a table that starts with these rows. */
  public static Heading of(Sample sample, ReadOptions options, LongFunction<Place> lines) {
    List<Sample.Line> rows = sample.rows();
    if (rows.isEmpty() || !options.hasHeader()) {
      int width = rows.isEmpty() ? 0 : rows.get(0).width();
      List<Integer> places = IntStream.range(0, width).boxed().toList();
      return new Heading(
          places.stream().map(Heading::unnamed).toList(),
          places,
          width,
          Optional.empty(),
          Optional.empty());
    }
    int titles = options.find("skipFirstNLines").isPresent() ? 0 : Titles.count(sample, lines);
    Sample.Line header = rows.get(titles);
    int last =
        titles + (Titles.hasUnits(rows.subList(titles + 1, rows.size()), options, lines) ? 1 : 0);
    List<Sample.Line> data = rows.subList(last + 1, rows.size());
    List<Integer> places =
        IntStream.range(0, header.width())
            .filter(place ->
                header.hasValueAt(place) || data.stream().anyMatch(row -> row.hasValueAt(place)))
            .boxed()
            .toList();
    List<String> names = distinctNames(header.values());
    return new Heading(
        places.stream().map(names::get).toList(),
        places,
        widthOf(header, data),
        Optional.of(header),
        Optional.of(rows.get(last)));
  }

  /** Some programs end each row with a separator but not the header, or the other way round. */
  private static int widthOf(Sample.Line header, List<Sample.Line> data) {
    boolean differsInBlanksOnly =
        data.size() > 1
            && data.stream()
                .allMatch(row ->
                    row.width() == data.get(0).width()
                        && row.width() >= header.extent()
                        && row.extent() <= header.width());
    return differsInBlanksOnly ? data.get(0).width() : header.width();
  }

  /** As in Spark, a name that occurs twice gets its place as a suffix. */
  private static List<String> distinctNames(List<String> written) {
    List<String> names = written.stream().map(CharMatcher.whitespace()::trimFrom).toList();
    Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    names.forEach(name -> uses.merge(name, 1, Integer::sum));
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      int place = distinct.size();
      distinct.add(
          name.isEmpty() ? unnamed(place) : uses.getOrDefault(name, 0) > 1 ? name + place : name);
    }
    return distinct;
  }

  private static String unnamed(int place) {
    return "_c" + place;
  }

  /**
   * Returns the heading with these columns, in their order. They are found by name, since the files
   * of a folder may differ in order, or by position if the script states them.
   */
  Heading arrangedAs(List<String> columns, ReadOptions options, Place place) {
    List<Integer> byName =
        columns.stream().map(column -> Iterables.indexOf(names, column::equalsIgnoreCase)).toList();
    if (header.isPresent() && names.size() == columns.size() && !byName.contains(-1)) {
      return with(columns, byName.stream().map(places::get).toList(), width);
    }
    if (header.isPresent() && options.find(ReadOptions.SCHEMA_GIVEN).isEmpty()) {
      throw place.bad(
          "this header, %s, differs from the first file's, %s".formatted(names, columns),
          "load files with different columns separately");
    }
    if (header.isPresent()
        && IntStream.range(0, columns.size())
            .anyMatch(column -> byName.get(column) >= 0 && byName.get(column) != column)) {
      throw place.bad(
          "this header, %s, fits the schema, %s, neither by name nor by position"
              .formatted(names, columns),
          "the schema must list every column");
    }
    return names.size() == columns.size()
        ? with(columns, places, width)
        : with(columns, IntStream.range(0, columns.size()).boxed().toList(), columns.size());
  }

  /** Returns the heading of the same rows, with other columns. */
  public Heading with(List<String> otherNames, List<Integer> otherPlaces, int otherWidth) {
    return new Heading(otherNames, otherPlaces, otherWidth, header, lastRow);
  }
}

package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.TextReader;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;

/** Every value of a table. A column whose spelling is unclear follows the others, if they agree. */
final class TableSurvey implements TextReader.Findings<TableSurvey> {
  private static final int ROWS_BETWEEN_CHECKS = 1024;

  private final ColumnSurvey[] columns;
  private boolean suggestsDecimalPoint;
  private boolean suggestsNothing;

  TableSurvey(Grid grid, TableRows rows, int width, Conventions conventions) {
    this.columns = Stream.generate(ColumnSurvey::new).limit(width).toArray(ColumnSurvey[]::new);
    boolean hasTable = !grid.heading().names().isEmpty();
    this.suggestsDecimalPoint = hasTable && grid.suggestsDecimalPoint();
    this.suggestsNothing = hasTable && !grid.suggestsDecimalPoint();
    ColumnSurvey.Surveyor surveyor = new ColumnSurvey.Surveyor(conventions, grid::place);
    int[] open = IntStream.range(0, width).toArray();
    long count = 0;
    for (Cells row = rows.next(); row != null; row = rows.next()) {
      for (int column : open) {
        surveyor.note(row, rows.placeOf(column), columns[column]);
      }
      if (count++ % ROWS_BETWEEN_CHECKS == 0) {
        open = withoutText(open, rows);
      }
    }
  }

  /** Returns the columns whose type can still change, and has the rows ignore the others. */
  private int[] withoutText(int[] open, TableRows rows) {
    IntStream.of(open).filter(column -> columns[column].isText()).forEach(rows::ignore);
    return IntStream.of(open).filter(column -> !columns[column].isText()).toArray();
  }

  @Override
  public TableSurvey merge(TableSurvey later) {
    for (int column = 0; column < columns.length; column++) {
      columns[column].merge(later.columns[column]);
    }
    suggestsDecimalPoint |= later.suggestsDecimalPoint;
    suggestsNothing |= later.suggestsNothing;
    return this;
  }

  StructType schema(List<String> names, Conventions conventions) {
    if (suggestsDecimalPoint && conventions.findDecimalMark(Metadata.empty()).isEmpty()) {
      for (int column = 0; column < columns.length; column++) {
        columns[column].refuseLists(names.get(column));
        // Files of two dialects come from two programs, and one says nothing of the other's marks.
        if (suggestsNothing) {
          columns[column].refuseEitherMark(names.get(column));
        }
      }
    }
    Optional<Character> mark = agreed(column -> columns[column].provenMark(names.get(column)));
    Optional<Character> markIfPlain = markIfPlain(mark);
    Optional<Boolean> dayFirst = agreed(column -> columns[column].provenDayFirst());
    return DataTypes.createStructType(
        IntStream.range(0, columns.length)
            .mapToObj(column ->
                columns[column].column(names.get(column), conventions, mark, markIfPlain, dayFirst))
            .toList());
  }

  /**
   * Programs write a latitude of 48.137 with a point even where all else has a comma. It takes
   * neighbours such as 1.234,5 to make that a whole number.
   */
  private Optional<Character> markIfPlain(Optional<Character> neighbours) {
    boolean grouped = suggestsNothing && Stream.of(columns).anyMatch(ColumnSurvey::groupsByPoints);
    return neighbours.isEmpty() && !suggestsNothing
        ? Optional.of('.')
        : neighbours.filter(mark -> mark == '.' || grouped);
  }

  private <T> Optional<T> agreed(IntFunction<Optional<T>> proof) {
    List<T> proven =
        IntStream.range(0, columns.length)
            .mapToObj(proof)
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    return proven.size() == 1 ? Optional.of(proven.get(0)) : Optional.empty();
  }
}

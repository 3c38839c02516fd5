package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.TextReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Every value of a table. A column whose spelling is unclear follows the others, if they agree. */
final class TableSurvey implements TextReader.Findings<TableSurvey> {
  private final ColumnSurvey[] columns;
  private boolean suggestsDecimalPoint;

  TableSurvey(Grid grid, TableRows rows, int width, Conventions conventions) {
    this.columns = Stream.generate(ColumnSurvey::new).limit(width).toArray(ColumnSurvey[]::new);
    this.suggestsDecimalPoint = grid.suggestsDecimalPoint();
    ColumnSurvey.Surveyor surveyor = new ColumnSurvey.Surveyor(conventions, grid::place);
    boolean[] settled = new boolean[width];
    for (Cells row = rows.next(); row != null; row = rows.next()) {
      for (int column = 0; column < width; column++) {
        if (!settled[column]) {
          surveyor.note(row, rows.placeOf(column), columns[column]);
          if (columns[column].isText()) {
            settled[column] = true;
            rows.ignore(column);
          }
        }
      }
    }
  }

  @Override
  public TableSurvey merge(TableSurvey later) {
    for (int column = 0; column < columns.length; column++) {
      columns[column].merge(later.columns[column]);
    }
    suggestsDecimalPoint &= later.suggestsDecimalPoint;
    return this;
  }

  StructType schema(List<String> names, Conventions conventions) {
    Optional<Character> mark = agreed(ColumnSurvey::provenMark);
    Optional<Boolean> dayFirst = agreed(ColumnSurvey::provenDayFirst);
    return DataTypes.createStructType(
        IntStream.range(0, columns.length)
            .mapToObj(
                column ->
                    columns[column].column(
                        names.get(column), conventions, mark, suggestsDecimalPoint, dayFirst))
            .toList());
  }

  private <T> Optional<T> agreed(Function<ColumnSurvey, Optional<T>> proof) {
    List<T> proven = Stream.of(columns).map(proof).flatMap(Optional::stream).distinct().toList();
    return proven.size() == 1 ? Optional.of(proven.get(0)) : Optional.empty();
  }
}

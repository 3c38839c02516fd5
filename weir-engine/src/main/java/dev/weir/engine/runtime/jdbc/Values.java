package dev.weir.engine.runtime.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Rows on their way into a database, one at a time. */
public final class Values {
  private final Iterator<? extends InternalRow> rows;
  private final ColumnFit[] fits;
  private InternalRow row = InternalRow.empty();

  public Values(Iterator<? extends InternalRow> rows, List<ColumnFit> fits) {
    this.rows = rows;
    this.fits = fits.toArray(ColumnFit[]::new);
  }

  int width() {
    return fits.length;
  }

  List<Field> targets() {
    return Stream.of(fits).map(ColumnFit::target).toList();
  }

  boolean next() {
    if (Thread.currentThread().isInterrupted()) {
      throw new DatabaseException("the save was interrupted");
    }
    if (!rows.hasNext()) {
      return false;
    }
    row = rows.next();
    return true;
  }

  @Nullable Object get(int column) {
    return fits[column].of(row, column);
  }

  /** Runs a statement for every row, many to a round trip. */
  public void executeInBatches(PreparedStatement statement, Dialect dialect, int batchSize)
      throws SQLException {
    int waiting = 0;
    while (next()) {
      bind(statement, dialect, width());
      statement.addBatch();
      if (++waiting == batchSize) {
        statement.executeBatch();
        waiting = 0;
      }
    }
    if (waiting > 0) {
      statement.executeBatch();
    }
  }

  /** Runs all the statements for a row before any for the next. Each takes its first columns. */
  public void executeInTurn(List<PreparedStatement> statements, Dialect dialect)
      throws SQLException {
    int[] widths = new int[statements.size()];
    for (int index = 0; index < widths.length; index++) {
      widths[index] = statements.get(index).getParameterMetaData().getParameterCount();
    }
    while (next()) {
      for (int index = 0; index < widths.length; index++) {
        bind(statements.get(index), dialect, widths[index]);
        statements.get(index).execute();
      }
    }
  }

  private void bind(PreparedStatement statement, Dialect dialect, int columns) throws SQLException {
    for (int column = 0; column < columns; column++) {
      Object value = get(column);
      if (value == null) {
        statement.setNull(column + 1, dialect.typeOfNull(fits[column].target().kind()));
      } else {
        dialect.bind(statement, column + 1, value);
      }
    }
  }
}

package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.rows.RowBatch;
import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Hopping windows whose rows come only once, for their last window, and are repeated for the others
 * after the shuffle. Rows of one step are then aggregated once before it, not once for each window.
 *
 * @param count how many windows a row lies in
 * @param step between their starts, in microseconds
 */
public record Hops(int count, long step) implements Serializable {
  public static final Hops NONE = new Hops(1, 0);

  /**
   * Returns what hands rows on for each of their windows that is open. A window's start and end lie
   * before this ordinal.
   */
  Consumer<RowBatch> repeating(
      int afterWindow, int columns, long watermark, Consumer<RowBatch> next) {
    if (count == 1) {
      return next;
    }
    RowBatch repeated = new RowBatch(columns);
    return rows -> {
      for (int place = 0; place < rows.size(); place++) {
        UnsafeRow row = rows.rows()[place];
        for (int hop = 0; hop < count && row.getLong(afterWindow - 1) > watermark; hop++) {
          repeated.add(row);
          row.setLong(afterWindow - 2, row.getLong(afterWindow - 2) - step);
          row.setLong(afterWindow - 1, row.getLong(afterWindow - 1) - step);
          if (repeated.isFull()) {
            next.accept(repeated);
            repeated.clear();
          }
        }
      }
      next.accept(repeated);
      repeated.clear();
    };
  }
}

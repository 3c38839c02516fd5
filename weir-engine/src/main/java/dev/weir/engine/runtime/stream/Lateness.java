package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.JsonRows;
import dev.weir.engine.runtime.text.SideFile;
import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/**
 * The input columns from which a row is judged and reported as late.
 *
 * @param end the end of the row's window
 * @param isLastWindow where a row is repeated for several windows, whether this one ends last
 * @param event the row as the query saw it, if there is a side path
 */
public record Lateness(int end, int isLastWindow, int event, JsonRows eventJson)
    implements Serializable {
  /** Returns what drops a row whose window has closed, in one task. */
  Consumer<InternalRow> dropper(Batch batch) {
    Function<InternalRow, String> json = batch.side() == null ? row -> "" : eventJson.encoder();
    SideFile side = batch.side() == null ? null : batch.side().late();
    String place = batch.name() + ", task " + TaskContext.getPartitionId();
    return row -> {
      if (batch.watermarkBefore() == Batch.END_OF_TIME) {
        throw StreamException.ended();
      }
      if (isLastWindow == Operator.ABSENT || row.getBoolean(isLastWindow)) {
        batch.lateRows().add(1);
        if (side != null) {
          side.write(
              place,
              "the watermark was at " + DateTimeUtils.microsToInstant(batch.watermarkBefore()),
              json.apply(row.getStruct(event, eventJson.schema().length())));
        }
      }
    };
  }
}

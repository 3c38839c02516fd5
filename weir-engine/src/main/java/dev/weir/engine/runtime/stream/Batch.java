package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.text.SidePath;
import java.io.Serializable;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * What an operator's tasks know of the batch in hand. Times are in microseconds.
 *
 * @param name tells this batch of this operator from any other, in every stream
 * @param watermarkBefore judges which rows are late
 * @param watermark closes windows, in this same batch
 * @param now the clock when the batch was first tried
 */
public record Batch(
    String name,
    int operator,
    long watermarkBefore,
    long watermark,
    long now,
    LongAccumulator lateRows,
    @Nullable SidePath side)
    implements Serializable {
  /** The watermark once the input is declared over. */
  public static final long END_OF_TIME = Long.MAX_VALUE;
}

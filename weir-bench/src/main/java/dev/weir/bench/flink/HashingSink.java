package dev.weir.bench.flink;

import dev.weir.bench.streams.Checksum;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.streaming.api.functions.sink.legacy.RichSinkFunction;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.legacy.SinkFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;

/** Takes Flink's whole changelog, and hashes each row in the task that computes it. */
public record HashingSink(DataType type) implements DynamicTableSink {
  private static final String ACCUMULATOR = "checksums";

  public static Checksum checksumOf(JobExecutionResult job) {
    Checksum total = new Checksum();
    job.<List<Checksum>>getAccumulatorResult(ACCUMULATOR).forEach(total::addAll);
    return total;
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return requested.containsOnly(RowKind.INSERT) ? requested : ChangelogMode.all();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
    List<LogicalType> columns = type.getLogicalType().getChildren();
    return SinkFunctionProvider.of(
        new Hashing(
            IntStream.range(0, columns.size())
                .mapToObj(index -> RowData.createFieldGetter(columns.get(index), index))
                .toArray(RowData.FieldGetter[]::new)));
  }

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "checksum";
  }

  private static final class Hashing extends RichSinkFunction<RowData> {
    private final RowData.FieldGetter[] columns;
    private final Checksum checksum = new Checksum();

    Hashing(RowData.FieldGetter[] columns) {
      this.columns = columns;
    }

    @Override
    public void invoke(RowData row, SinkFunction.Context context) {
      long hash = 0;
      for (RowData.FieldGetter column : columns) {
        hash = Checksum.hash(hash, column.getFieldOrNull(row));
      }
      if (row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER) {
        checksum.add(hash);
      } else {
        checksum.retract(hash);
      }
    }

    @Override
    public void finish() {
      ListAccumulator<Checksum> result = new ListAccumulator<>();
      result.add(checksum);
      getRuntimeContext().addAccumulator(ACCUMULATOR, result);
    }
  }
}

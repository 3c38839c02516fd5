package dev.weir.engine.streams;

import dev.weir.engine.catalyst.stream.TimeObserver;
import dev.weir.engine.core.Durations;
import dev.weir.engine.core.FunctionSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.MetadataBuilder;

/**
 * {@code register WaterMarkInPlace}: gives a stream its event time. On a batch table it changes
 * nothing.
 */
public final class WaterMarkInPlace implements FunctionSource {
  private static final Option<Rendered> COLUMN =
      Option.text("eventTimeCol", "The column of the event time; timestamp by default.");
  private static final Option<Duration> MOST_AHEAD =
      Durations.option(
          "maxAhead",
          "How far past the clock a time may lie and still move the watermark; 1 day by default.");
  private static final Option<Rendered> TABLE =
      Option.text("inputTable", "The table, in place of the path.");

  @Override
  public String name() {
    return "WaterMarkInPlace";
  }

  @Override
  public String description() {
    return "Marks the table in the path with a watermark, and gives it the name after 'as' too.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(COLUMN, WatermarkOptions.DELAY, MOST_AHEAD, TABLE);
  }

  @Override
  public Step register(Invocation invocation, Rendered name) {
    Options options = invocation.options();
    Rendered table = options.find(TABLE).orElse(invocation.path());
    return Step.of(workspace -> {
      String column = options.find(COLUMN).map(Rendered::text).orElse("timestamp");
      Dataset<Row> input = workspace.table(table);
      Dataset<Row> marked =
          options
              .find(MOST_AHEAD)
              .filter(length -> input.isStreaming())
              .map(length ->
                  input.withMetadata(
                      column,
                      new MetadataBuilder()
                          .putLong(TimeObserver.MOST_AHEAD, length.toMillis())
                          .build()))
              .orElse(input)
              .withWatermark(column, options.find(WatermarkOptions.DELAY).orElse("10 seconds"));
      workspace.sql().defineTable(table.text(), marked);
      workspace.sql().defineTable(name.text(), marked);
      return Optional.of(workspace.textTable(List.of("key", "value"), List.of()));
    });
  }
}

package dev.weir.engine.sources;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.streams.WatermarkOptions;
import dev.weir.lang.options.OptionSet;

/** {@code load streamParquet}. */
public final class StreamParquetSource implements DataSource {
  private final FileSource files =
      new FileSource(name(), description(), "parquet", FormatOptions.PARQUET_IN) {
        @Override
        boolean streamsByDefault(Invocation invocation) {
          return invocation.caller().streamName().isPresent();
        }
      };

  @Override
  public String name() {
    return "streamParquet";
  }

  @Override
  public String description() {
    return "Parquet files, as a stream if the script sets streamName.";
  }

  @Override
  public OptionSet options() {
    return files.options().and(WatermarkOptions.COLUMN, WatermarkOptions.DELAY);
  }

  @Override
  public Step load(Invocation invocation) {
    return WatermarkOptions.mark(files.load(invocation), invocation);
  }
}

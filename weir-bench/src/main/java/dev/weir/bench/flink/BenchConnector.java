package dev.weir.bench.flink;

import java.util.Set;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.JsonFormatFactory;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** Gives Flink SQL the benchmarks' source and sink. */
public final class BenchConnector implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  public static final String NAME = "bench";

  private static final ConfigOption<String> PATH =
      ConfigOptions.key("path").stringType().noDefaultValue();

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(PATH);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    DecodingFormat<DeserializationSchema<RowData>> json =
        new JsonFormatFactory().createDecodingFormat(context, new Configuration());
    return new JsonFolder(
        Configuration.fromMap(context.getCatalogTable().getOptions()).get(PATH),
        json,
        context.getPhysicalRowDataType());
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return new HashingSink(context.getPhysicalRowDataType());
  }
}

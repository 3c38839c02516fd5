package dev.weir.bench.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bench.events.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Flink's own file reader and JSON format, with two things that its {@code filesystem} connector
 * lacks: files are read in order, so that no row is late, and a table can be looked up in memory.
 */
record JsonFolder(String path, DecodingFormat<DeserializationSchema<RowData>> format, DataType type)
    implements ScanTableSource, LookupTableSource {
  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return SourceProvider.of(
        FileSource.forBulkFileFormat(
                new DeserializationSchemaAdapter(format.createRuntimeDecoder(context, type)),
                new org.apache.flink.core.fs.Path(path))
            .setSplitAssigner(InOrder::new)
            .build());
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    return LookupFunctionProvider.of(
        new ByFirstColumn(path, format.createRuntimeDecoder(context, type)));
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return path;
  }

  private static final class InOrder implements FileSplitAssigner {
    private final Queue<FileSourceSplit> unread =
        new PriorityQueue<>(
            Comparator.comparing(FileSourceSplit::path, Comparator.comparing(Object::toString)));

    InOrder(Collection<FileSourceSplit> splits) {
      unread.addAll(splits);
    }

    @Override
    public Optional<FileSourceSplit> getNext(@Nullable String host) {
      return Optional.ofNullable(unread.poll());
    }

    @Override
    public void addSplits(Collection<FileSourceSplit> splits) {
      unread.addAll(splits);
    }

    @Override
    public Collection<FileSourceSplit> remainingSplits() {
      return unread;
    }
  }

  /** Flink's generated code needs it public. */
  public static final class ByFirstColumn extends LookupFunction {
    private final String path;
    private final DeserializationSchema<RowData> json;
    private final Map<StringData, List<RowData>> rows = new HashMap<>();

    ByFirstColumn(String path, DeserializationSchema<RowData> json) {
      this.path = path;
      this.json = json;
    }

    @Override
    @SuppressWarnings("NullAway") // The JSON format does not use its context.
    public void open(FunctionContext context) throws Exception {
      json.open(null);
      for (String line : Files.readAllLines(Path.of(path, Topics.fileName(0)))) {
        RowData row = json.deserialize(line.getBytes(UTF_8));
        rows.put(row.getString(0), List.of(row));
      }
    }

    @Override
    public Collection<RowData> lookup(RowData key) throws IOException {
      return rows.getOrDefault(key.getString(0), List.of());
    }
  }
}

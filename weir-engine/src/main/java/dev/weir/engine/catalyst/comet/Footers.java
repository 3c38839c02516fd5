package dev.weir.engine.catalyst.comet;

import static java.util.stream.Collectors.toSet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.weir.engine.runtime.Scala;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.compat.RowGroupFilter;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/**
 * What the footers of Parquet files say: whether Comet reads them as Spark does, and how many rows.
 */
final class Footers {
  private static final int MOST_CHUNKS_KEPT = 100_000;
  private static final long LONG_VALUE_BYTES = 1024;
  private static final int MOST_PUSHED_VALUES = 10;

  private record Version(Path file, long modified, long bytes) {}

  private final Cache<Version, ParquetMetadata> known =
      CacheBuilder.newBuilder()
          .maximumWeight(MOST_CHUNKS_KEPT)
          .<Version, ParquetMetadata>weigher((version, footer) ->
              (1 + footer.getBlocks().size())
                  * footer.getFileMetaData().getSchema().getFieldCount())
          .build();

  /** How many rows a scan decodes, and which of its columns have a value in all of them. */
  record Facts(long rows, AttributeSet neverNull) {
    Facts and(Facts other) {
      return new Facts(rows + other.rows, neverNull.intersect(other.neverNull));
    }
  }

  /** Returns empty if Comet might read a file differently. */
  Optional<Facts> of(NativeScan scan) {
    long rows = 0;
    Set<String> neverNull = new HashSet<>(List.of(scan.columns().names()));
    for (FileStatus file : scan.selectedFiles()) {
      Optional<ParquetMetadata> footer = read(file).filter(found -> readsAlike(found, scan));
      if (footer.isEmpty()) {
        return Optional.empty();
      }
      rows += groupsToRead(footer.get(), scan).stream().mapToLong(BlockMetaData::getRowCount).sum();
      footer.get().getBlocks().forEach(group -> neverNull.retainAll(withoutNulls(group)));
    }
    return Optional.of(
        new Facts(
            rows, scan.node().outputSet().filter(column -> neverNull.contains(column.name()))));
  }

  private static Set<String> withoutNulls(BlockMetaData group) {
    return group.getColumns().stream()
        .filter(chunk ->
            chunk.getStatistics().isNumNullsSet() && chunk.getStatistics().getNumNulls() == 0)
        .map(chunk -> chunk.getPath().toDotString())
        .collect(toSet());
  }

  private Optional<ParquetMetadata> read(FileStatus file) {
    Version version =
        new Version(
            Path.of(file.getPath().toUri().getPath()), file.getModificationTime(), file.getLen());
    try {
      return Optional.of(
          known.get(
              version,
              () -> {
                try (ParquetFileReader reader =
                    ParquetFileReader.open(
                        new LocalInputFile(version.file),
                        ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
                  return reader.getFooter();
                }
              }));
    } catch (ExecutionException | UncheckedExecutionException unreadable) {
      // Spark's own reader will name the file and the cause.
      return Optional.empty();
    }
  }

  private static boolean readsAlike(ParquetMetadata footer, NativeScan scan) {
    MessageType stored = footer.getFileMetaData().getSchema();
    // Comet refuses some nested layouts, and Spark's void, even in a column that is not read.
    boolean isFlat =
        stored.getFields().stream()
            .allMatch(field ->
                field.isPrimitive()
                    && !field.isRepetition(Type.Repetition.REPEATED)
                    && !(field.getLogicalTypeAnnotation()
                        instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation));
    boolean hasTimes = scan.columns().exists(column -> column.dataType() instanceof DatetimeType);
    return isFlat
        && footer.getBlocks().stream().noneMatch(group -> hasLongValues(group, scan))
        && !(hasTimes && hasOldCalendar(footer, scan))
        && scan.columns().forall(column -> isStoredAsItIs(column, stored));
  }

  /** A batch has a fixed number of rows, and must fit in memory. */
  private static boolean hasLongValues(BlockMetaData group, NativeScan scan) {
    return group.getColumns().stream()
        .filter(chunk -> scan.columns().getFieldIndex(chunk.getPath().toDotString()).isDefined())
        .anyMatch(
            chunk -> chunk.getTotalUncompressedSize() > LONG_VALUE_BYTES * group.getRowCount());
  }

  private static boolean isStoredAsItIs(StructField column, MessageType file) {
    List<Type> named =
        file.getFields().stream()
            .filter(field -> field.getName().equalsIgnoreCase(column.name()))
            .toList();
    if (named.size() != 1 || !Trusted.type(column.dataType())) {
      return false;
    }
    LogicalTypeAnnotation meaning = named.get(0).getLogicalTypeAnnotation();
    boolean isConverted =
        (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation number
                && !number.isSigned())
            || (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time
                && time.getUnit() != LogicalTypeAnnotation.TimeUnit.MICROS)
            || (column.dataType() instanceof StringType
                && !(meaning instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation));
    return !isConverted
        && new ParquetToSparkSchemaConverter(SQLConf.get())
            .convert(new MessageType("file", named))
            .fields()[0]
            .dataType()
            .equals(column.dataType());
  }

  /** Spark shifts the dates that were written in the Julian calendar, and Comet does not. */
  private static boolean hasOldCalendar(ParquetMetadata footer, NativeScan scan) {
    Map<String, String> notes = footer.getFileMetaData().getKeyValueMetaData();
    ParquetOptions options = new ParquetOptions(scan.files().options(), SQLConf.get());
    return Stream.of(
            DataSourceUtils.datetimeRebaseSpec(notes::get, options.datetimeRebaseModeInRead()),
            DataSourceUtils.int96RebaseSpec(notes::get, options.int96RebaseModeInRead()))
        .anyMatch(calendar -> !calendar.mode().equals(LegacyBehaviorPolicy.CORRECTED()));
  }

  @SuppressWarnings("deprecation") // Its successor needs the file open.
  private static List<BlockMetaData> groupsToRead(ParquetMetadata footer, NativeScan scan) {
    MessageType stored = footer.getFileMetaData().getSchema();
    ParquetFilters filters =
        new ParquetFilters(
            stored,
            true,
            true,
            true,
            true,
            MOST_PUSHED_VALUES,
            false,
            new RebaseSpec(LegacyBehaviorPolicy.CORRECTED(), scala.Option.empty()));
    return scan.conditions().stream()
        .flatMap(condition ->
            Scala.optional(
                DataSourceStrategy$.MODULE$
                    .translateFilter(condition, false)
                    .flatMap(filters::createFilter))
                .stream())
        .reduce(FilterApi::and)
        .map(all ->
            RowGroupFilter.filterRowGroups(FilterCompat.get(all), footer.getBlocks(), stored))
        .orElse(footer.getBlocks());
  }
}

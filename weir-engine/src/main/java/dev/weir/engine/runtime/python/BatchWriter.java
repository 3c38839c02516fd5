package dev.weir.engine.runtime.python;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.GeometryType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.sql.util.ArrowUtils;

/** Packs the leading columns of rows into one Arrow batch. */
public final class BatchWriter implements AutoCloseable {
  private static final int MOST_BYTES = 16 << 20;
  private static final int ROOM_FOR_SCHEMA = 4096;
  private static final int ROWS_BETWEEN_MEASUREMENTS = 1024;

  private final VectorSchemaRoot root;
  private final ArrowWriter writer;
  private int rows;

  public BatchWriter(StructType columns, String zone) {
    root = VectorSchemaRoot.create(schemaOf(columns, zone), ArrowUtils.rootAllocator());
    writer = ArrowWriter.create(root);
  }

  static Schema schemaOf(StructType columns, String zone) {
    return ArrowUtils.toArrowSchema(columns.asNullable(), zone, true, false);
  }

  /** Tells whether Python can be given values of this type, and give them. */
  public static boolean carries(DataType type) {
    return !type.existsRecursively(part ->
        part instanceof YearMonthIntervalType
            || part instanceof CalendarIntervalType
            || part instanceof VariantType
            || part instanceof TimeType
            || part instanceof GeometryType
            || part instanceof GeographyType
            || (part instanceof StructType struct
                && Set.copyOf(List.of(struct.fieldNames())).size() < struct.length()));
  }

  public void add(InternalRow row) {
    writer.write(row);
    rows++;
  }

  /** Measuring takes a while, so it is done ever more rarely. */
  public boolean isFull() {
    return (Integer.bitCount(rows) == 1 || rows % ROWS_BETWEEN_MEASUREMENTS == 0)
        && writer.sizeInBytes() >= MOST_BYTES;
  }

  public byte[] toBytes() {
    writer.finish();
    ByteArrayOutputStream bytes =
        new ByteArrayOutputStream(Math.toIntExact(writer.sizeInBytes() + ROOM_FOR_SCHEMA));
    try (ArrowStreamWriter stream = new ArrowStreamWriter(root, null, bytes)) {
      stream.writeBatch();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  @Override
  public void close() {
    root.close();
  }
}

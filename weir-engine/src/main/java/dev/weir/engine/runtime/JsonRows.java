package dev.weir.engine.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonGenerator;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The one encoder from rows to JSON: Spark's own encoding, with nulls kept unless asked. */
public record JsonRows(StructType schema, String timeZone, boolean keepsNulls)
    implements Serializable {
  private static final int CHUNK_BYTES = 1 << 20;

  public JsonRows(StructType schema, String timeZone) {
    this(schema, timeZone, true);
  }

  /** Encodes rows into compressed chunks of whole lines, so that a large result stays compact. */
  public Iterator<byte[]> pack(Iterator<InternalRow> rows) {

    CharArrayWriter chunk = new CharArrayWriter();
    JacksonGenerator json = generatorTo(chunk);
    return new AbstractIterator<>() {
      @Override
      protected byte @Nullable [] computeNext() {
        if (!rows.hasNext()) {
          return endOfData();
        }
        chunk.reset();
        while (chunk.size() < CHUNK_BYTES && rows.hasNext()) {
          json.write(rows.next());
          json.writeLineEnding();
        }
        json.flush();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4BlockOutputStream(packed)) {
          out.write(chunk.toString().getBytes(UTF_8));
        } catch (IOException impossible) {
          throw new UncheckedIOException(impossible);
        }
        return packed.toByteArray();
      }
    };
  }

  /** Returns a function from a row to its JSON, which serves one thread. */
  public Function<InternalRow, String> encoder() {
    CharArrayWriter text = new CharArrayWriter();
    JacksonGenerator json = generatorTo(text);
    return row -> {
      text.reset();
      json.write(row);
      json.flush();
      return text.toString();
    };
  }

  private JacksonGenerator generatorTo(Writer out) {
    return new JacksonGenerator(
        schema,
        out,
        new JSONOptions(
            Scala.map(Map.of("ignoreNullFields", String.valueOf(!keepsNulls))), timeZone, ""));
  }

  /** The lambda lives here because an executor loads its class, and has no other module of Weir. */
  public JavaRDD<byte[]> packEach(JavaRDD<InternalRow> partitions) {
    return partitions.mapPartitions(this::pack);
  }

  public static List<String> unpack(byte[] chunk) throws IOException {
    try (InputStream in = new LZ4BlockInputStream(new ByteArrayInputStream(chunk))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}

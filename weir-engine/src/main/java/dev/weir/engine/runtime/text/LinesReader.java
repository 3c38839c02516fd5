package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads text as one row a line, or one a file. Unlike Spark's reader, it refuses bad bytes. */
record LinesReader(ReadOptions options) implements TextReader {
  private static final String COLUMN = "value";

  @Override
  public boolean readsRanges() {
    return options.charset().equals(UTF_8)
        && options.find("lineSep").isEmpty()
        && !options.isSet("wholetext");
  }

  @Override
  public StructType inferSchema(Inputs inputs) {
    return new StructType().add(COLUMN, DataTypes.StringType);
  }

  @Override
  public Iterator<InternalRow> read(TextInput input, StructType schema, StructType required) {
    InternalRow row = new GenericInternalRow(required.length());
    Lines lines;
    try {
      lines = linesOf(input);
    } catch (IOException failure) {
      throw input.unreadable(failure, options.charset());
    }
    return new AbstractIterator<>() {
      @Override
      protected @Nullable InternalRow computeNext() {
        try {
          UTF8String line = lines.next();
          if (line == null) {
            return endOfData();
          }

          if (row.numFields() > 0) {
            row.update(0, line);
          }
          return row;
        } catch (IOException failure) {
          throw input.unreadable(failure, options.charset());
        }
      }
    };
  }

  /** Gives each line, which holds until the next, and then null. */
  private interface Lines {
    @Nullable UTF8String next() throws IOException;
  }

  private Lines linesOf(TextInput input) throws IOException {
    InputStream bytes = input.openAsUtf8(options.charset());
    if (options.isSet("wholetext")) {
      try (bytes) {
        Queue<UTF8String> whole =
            new ArrayDeque<>(List.of(checked(UTF8String.fromBytes(bytes.readAllBytes()))));
        return whole::poll;
      }
    }
    if (options.find("lineSep").isEmpty()) {
      return new LinesInBlocks(new LineBlocks(bytes, input));
    }
    LineReader reader = new LineReader(bytes, options.find("lineSep").get().getBytes(UTF_8));
    Text line = new Text();
    return () ->
        reader.readLine(line) == 0
            ? null
            : checked(UTF8String.fromBytes(line.getBytes(), 0, line.getLength()));
  }

  private static UTF8String checked(UTF8String text) throws CharacterCodingException {
    if (!text.isValid()) {
      throw new CharacterCodingException();
    }
    return text;
  }

  private static final class LinesInBlocks implements Lines {
    private final LineBlocks blocks;
    private int at;

    LinesInBlocks(LineBlocks blocks) {
      this.blocks = blocks;
    }

    @Override
    public @Nullable UTF8String next() throws IOException {
      if (at >= blocks.length()) {
        at = 0;
        if (!blocks.next()) {
          return null;
        }
      }
      byte[] bytes = blocks.bytes();
      int start = at;
      int end = start;
      int bits = 0;
      while (end < blocks.length() && bytes[end] != '\n' && bytes[end] != '\r') {
        bits |= bytes[end++];
      }
      boolean pair = end + 1 < blocks.length() && bytes[end] == '\r' && bytes[end + 1] == '\n';
      at = end + (pair ? 2 : 1);
      UTF8String line = UTF8String.fromBytes(bytes, start, end - start);
      boolean isAscii = bits >= 0;
      return isAscii ? line : checked(line);
    }
  }
}

package dev.weir.engine.runtime.csv;

import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.text.ReadOptions;
import java.io.Writer;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.UnivocityGenerator;
import org.apache.spark.sql.execution.datasources.CodecStreams;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Spark's CSV writer, except that a row of nulls and blanks is written in quotes. Bare, in a file
 * that is copied under another name, it would look like the empty rows that spreadsheets leave,
 * which are not data.
 */
final class CsvWriter extends OutputWriter {
  private final String path;
  private final boolean[] isText;
  private final UnivocityGenerator plain;
  private final UnivocityGenerator quoting;

  CsvWriter(String path, StructType schema, TaskAttemptContext task, ReadOptions options) {
    Writer text = CodecStreams.createOutputStreamWriter(task, new Path(path), options.charset());
    ReadOptions quoted = ReadOptions.of(options.values(), options.timeZone());
    quoted.values().put("quoteAll", "true");
    this.path = path;
    this.isText = new boolean[schema.length()];
    for (int column = 0; column < isText.length; column++) {
      isText[column] = schema.fields()[column].dataType() instanceof StringType;
    }
    this.plain = new UnivocityGenerator(schema, text, options.forSparksCsv());
    this.quoting = new UnivocityGenerator(schema, text, quoted.forSparksCsv());
    if (options.hasHeader()) {
      plain.writeHeaders();
    }
  }

  @Override
  public void write(InternalRow row) {
    (isBlank(row) ? quoting : plain).write(row);
  }

  private boolean isBlank(InternalRow row) {
    for (int column = 0; column < isText.length; column++) {
      if (!row.isNullAt(column) && !(isText[column] && isBlank(row.getUTF8String(column)))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isBlank(UTF8String text) {
    return text.numBytes() == 0
        || (text.getByte(0) <= ' '
            && text.toString().chars().allMatch(character -> Cells.isSpace((char) character)));
  }

  @Override
  public void close() {
    plain.close();
  }

  @Override
  public String path() {
    return path;
  }
}

package dev.weir.engine.runtime.text;

import com.google.common.base.Splitter;
import dev.weir.engine.runtime.SharedHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Row;

/** Writes each row of a name and its bytes as a file in a folder. The rows are sorted by name. */
public record FilePerRow(String folder, SharedHadoop hadoop)
    implements ForeachPartitionFunction<Row> {
  /** No part may be empty, lead out of the folder, or hide the file from those who load it. */
  private static final Pattern SAFE_PART =
      Pattern.compile("[^._/\\\\:\\p{Cntrl}][^/\\\\:\\p{Cntrl}]*");

  @Override
  public void call(Iterator<Row> rows) throws IOException {
    FileSystem files = new Path(folder).getFileSystem(hadoop.get());
    String previous = null;
    while (rows.hasNext()) {
      Row row = rows.next();
      String name = row.getString(0);
      if (name == null
          || !Splitter.on('/').splitToStream(name).allMatch(SAFE_PART.asMatchPredicate())) {
        throw new IllegalArgumentException(
            "%s cannot name a file: no part of a name is empty, starts with '.' or '_', or holds ':', '\\' or a control character"
                .formatted(name == null ? "null" : "'" + name + "'"));
      }
      if (name.equals(previous)) {
        throw new IllegalArgumentException("two rows have the file name '" + name + "'");
      }
      if (row.isNullAt(1)) {
        throw new IllegalArgumentException("the content for the file '" + name + "' is null");
      }
      try (OutputStream out = files.create(new Path(folder + "/" + name), true)) {
        out.write(row.<byte[]>getAs(1));
      }
      previous = name;
    }
  }
}

package dev.weir.engine.runtime.jdbc;

import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Sends rows by PostgreSQL's COPY. The server takes one part in while the next is being written.
 */
final class Copy {
  static final int PART_BYTES = 64 << 10;

  /** Writes rows in one of COPY's formats. */
  interface Format {
    String name();

    void add(Values row);

    int size();

    /** Adds whatever follows the last row. */
    default void end() {}

    /** Returns what has been written since the last call. */
    byte[] take();
  }

  private Copy() {}

  /** Takes a table with its list of columns. */
  static void send(Link link, String target, Values rows) throws SQLException {
    Format format = BinaryCopy.of(rows).orElseGet(TextCopy::new);
    CopyIn copy =
        link.connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("copy %s from stdin (format %s)".formatted(target, format.name()));
    try {
      while (rows.next()) {
        format.add(rows);
        if (format.size() >= PART_BYTES) {
          flush(format, copy);
        }
      }
      format.end();
      flush(format, copy);
      copy.endCopy();
    } finally {
      if (copy.isActive()) {
        copy.cancelCopy();
      }
    }
  }

  private static void flush(Format format, CopyIn copy) throws SQLException {
    byte[] part = format.take();
    copy.writeToCopy(part, 0, part.length);
  }
}

package dev.weir.engine.files;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** An empty file by which a process asks for a {@link Claim}, and shows that it is still alive. */
interface Ticket extends Closeable {
  /** What is known of the process that wrote another ticket. */
  enum Owner {
    ALIVE,
    DEAD,
    /** It is alive if its file is written again. */
    SILENT
  }

  Path file();

  /** Takes both files from one listing, so that their times come from the store's own clock. */
  Owner ownerOf(FileStatus other, FileStatus own) throws IOException;

  boolean stillHolds() throws IOException;
}

package dev.weir.engine.runtime.delta;

import com.google.common.collect.ImmutableList;
import io.delta.storage.HadoopFileSystemLogStore;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Writes a Delta log on a local disk. Delta's own store looks whether a commit exists and then
 * renames, so two processes can overwrite each other's; a hard link is made or refused in one step.
 */
public final class LocalLogStore extends HadoopFileSystemLogStore {
  public LocalLogStore(Configuration hadoop) {
    super(hadoop);
  }

  @Override
  public void write(Path path, Iterator<String> actions, Boolean overwrite, Configuration hadoop)
      throws IOException {
    File target = new File(path.toUri().getPath());
    File draft = new File(createTempPath(path).toUri().getPath());
    try {
      Iterable<String> lines = ImmutableList.copyOf(actions);
      Files.write(draft.toPath(), lines, StandardOpenOption.CREATE_NEW, StandardOpenOption.DSYNC);
      if (overwrite) {
        Files.move(draft.toPath(), target.toPath(), StandardCopyOption.ATOMIC_MOVE);
      } else {
        Files.createLink(target.toPath(), draft.toPath());
      }
    } finally {
      Files.deleteIfExists(draft.toPath());
    }
  }

  @Override
  public Boolean isPartialWriteVisible(Path path, Configuration hadoop) {
    return true;
  }
}

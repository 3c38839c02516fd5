package dev.weir.engine.includes;

import dev.weir.engine.access.Access;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * {@code include project} and {@code include hdfs}.
 *
 * @param name the path as written
 * @param path the same under the home
 * @param isLocal whether it lies on this machine, so that a check need not load Hadoop
 */
record FileInclude(String name, String path, boolean isLocal) implements Include {
  @Override
  public String identity() {
    return isLocal ? new File(path).toPath().toAbsolutePath().normalize().toString() : path;
  }

  @Override
  public Access access() {
    return new Access(Access.Kind.READ_PATH, path);
  }

  @Override
  public InputStream open(Supplier<Configuration> hadoop) throws IOException {
    if (isLocal) {
      File file = new File(path);
      refuseUnlessFile(file.exists(), file.isDirectory());
      return new FileInputStream(file);
    }
    Path file = new Path(path);
    org.apache.hadoop.fs.FileSystem files = file.getFileSystem(hadoop.get());
    boolean exists = files.exists(file);
    refuseUnlessFile(exists, exists && files.getFileStatus(file).isDirectory());
    return files.open(file);
  }

  private void refuseUnlessFile(boolean exists, boolean isFolder) throws IOException {
    if (!exists || isFolder) {
      throw new IOException(isFolder ? "it is a folder" : "there is no file " + identity());
    }
  }
}

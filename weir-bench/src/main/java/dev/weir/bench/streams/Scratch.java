package dev.weir.bench.streams;

import dev.weir.bench.Jvm;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A new folder for one run, on the disk that holds the input. */
record Scratch(Path folder) implements Closeable {
  static Scratch create() throws IOException {
    return new Scratch(Files.createTempDirectory(Jvm.workFolder(), "scratch"));
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(folder.toFile());
  }
}

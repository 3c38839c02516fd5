package dev.weir.engine.functions.compile;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Compiled classes on disk, a jar for each key. Those that were used longest ago make room. */
record ClassCache(Path folder, long mostBytes) {
  private static final String CLASS_SUFFIX = ".class";

  /** No file takes less of a disk. */
  private static final long BLOCK_BYTES = 4096;

  private Path jarOf(String key) {
    return folder.resolve(key + ".jar");
  }

  /** Returns no classes if the file is missing or damaged. */
  Map<String, byte[]> read(String key) {
    Path jar = jarOf(key);
    Map<String, byte[]> classes = new HashMap<>();
    try (ZipFile index = new ZipFile(jar.toFile());
        ZipInputStream in =
            new ZipInputStream(new BufferedInputStream(Files.newInputStream(jar)))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        classes.put(
            entry
                .getName()
                .substring(0, entry.getName().length() - CLASS_SUFFIX.length())
                .replace('/', '.'),
            in.readAllBytes());
      }
      jar.toFile().setLastModified(System.currentTimeMillis());
      return classes.size() == index.size() ? classes : Map.of();
    } catch (IOException unusable) {
      return Map.of();
    }
  }

  void write(String key, Map<String, byte[]> classes) {
    try {
      // Owner only: code may hold secrets, and whoever can write here can run code as this user.
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Path partial = Files.createTempFile(folder, "partial", ".tmp");
      try (ZipOutputStream out =
          new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
          out.putNextEntry(new ZipEntry(entry.getKey().replace('.', '/') + CLASS_SUFFIX));
          out.write(entry.getValue());
        }
      }
      Files.move(partial, jarOf(key), StandardCopyOption.ATOMIC_MOVE);
      trim();
    } catch (IOException readOnly) {
      // Without a cache, the next run merely compiles again.
    }
  }

  private record Entry(File file, long usedMillis) {}

  private void trim() throws IOException {
    List<Entry> newestFirst;
    try (Stream<Path> files = Files.list(folder)) {
      newestFirst =
          files
              .map(Path::toFile)
              .map(file -> new Entry(file, file.lastModified()))
              .sorted(Comparator.comparingLong(Entry::usedMillis).reversed())
              .toList();
    }
    long bytes = 0;
    for (Entry entry : newestFirst) {
      bytes += Math.max(entry.file.length(), BLOCK_BYTES);
      if (bytes > mostBytes) {
        Files.deleteIfExists(entry.file.toPath());
      }
    }
  }
}

package dev.weir.engine.models.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteStreams;
import dev.weir.engine.files.Listings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What Weir adds to a training's folder. Byzer writes none, and its models open without one.
 *
 * @param kind the operator that was trained
 * @param after the newest numbered version at the time, which places a training without a number
 * @param facts what the operator wants to know again
 * @param checksums the CRC-32C of each of the model's files
 */
record Manifest(
    int format, String kind, int after, Map<String, String> facts, Map<String, Long> checksums) {
  static final String FILE = "weir.json";
  private static final int FORMAT = 1;

  /** Tables that an operator writes for the user are no part of the model. */
  private static final List<String> CHECKED = List.of("model", "meta");

  static void write(
      FileSystem files, Path folder, String kind, int after, Map<String, String> facts)
      throws IOException {
    Map<String, Long> checksums = new TreeMap<>();
    for (String part : CHECKED) {
      for (String file : Listings.filesUnder(files, new Path(folder, part), part + "/")) {
        checksums.put(file, checksum(files, new Path(folder, file)));
      }
    }
    RecordFiles.write(
        files, new Path(folder, FILE), new Manifest(FORMAT, kind, after, facts, checksums));
  }

  static Optional<Manifest> read(FileSystem files, Path folder) throws IOException {
    Path file = new Path(folder, FILE);
    if (RecordFiles.read(files, file, JsonNode.class)
        .filter(content -> content.path("format").asInt() > FORMAT)
        .isPresent()) {
      throw new IOException("it was saved by a newer Weir");
    }
    return RecordFiles.read(files, file, Manifest.class);
  }

  void verify(FileSystem files, Path folder) throws IOException {
    for (Map.Entry<String, Long> file : checksums.entrySet()) {
      Path path = new Path(folder, file.getKey());
      // Tools that copy folders often leave out Spark's empty markers.
      if (!path.getName().equals("_SUCCESS")
          && (!files.exists(path) || checksum(files, path) != file.getValue())) {
        throw new IOException(
            "the file %s is %s"
                .formatted(file.getKey(), files.exists(path) ? "damaged" : "missing"));
      }
    }
  }

  private static long checksum(FileSystem files, Path file) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(files.open(file), new CRC32C())) {
      ByteStreams.exhaust(in);
      return in.getChecksum().getValue();
    }
  }
}

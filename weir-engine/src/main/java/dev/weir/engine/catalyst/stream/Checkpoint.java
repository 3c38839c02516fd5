package dev.weir.engine.catalyst.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.engine.runtime.stream.NewestTime;
import dev.weir.engine.runtime.stream.StreamException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Weir's part of a stream's checkpoint, in the folder "weir" beside Spark's offsets. */
public final class Checkpoint {
  private static final int VERSION = 1;
  private static final int WATERMARKS_KEPT = 100;

  /**
   * What a stream's state is, fixed when it first starts.
   *
   * @param folders those that are read as streams, whose offsets mean nothing in any other
   * @param groupings each stateful operator's keys, aggregates and stored types
   */
  record Description(
      int version, String id, int partitions, List<String> folders, List<String> groupings) {}

  private final FileSystem files;
  private final Path root;
  private final Description description;
  private final boolean resumes;

  private Checkpoint(FileSystem files, Path root, Description description, boolean resumes) {
    this.resumes = resumes;
    this.files = files;
    this.root = root;
    this.description = description;
  }

  /** Opens or starts a checkpoint, and refuses one whose state is not this query's. */
  static Checkpoint open(
      String location,
      Configuration hadoop,
      int partitions,
      List<String> folders,
      List<String> groupings)
      throws IOException {
    FileSystem files = new Path(location).getFileSystem(hadoop);
    Path root = files.makeQualified(new Path(location));
    Path file = new Path(root, "weir/stream.json");
    ObjectMapper json = new ObjectMapper();
    // Until Spark has logged a batch there is no state, and a description may be half written.
    if (!files.exists(new Path(root, "offsets"))
        || files.listStatus(new Path(root, "offsets")).length == 0) {
      Description fresh =
          new Description(VERSION, UUID.randomUUID().toString(), partitions, folders, groupings);
      write(files, file, json.writerWithDefaultPrettyPrinter().writeValueAsString(fresh));
      return new Checkpoint(files, root, fresh, false);
    }
    String wayForward = "; start again with another checkpointLocation";
    if (!files.exists(file)) {
      throw new StreamException("this checkpoint was not written by Weir" + wayForward);
    }
    String text = read(files, file);
    if (json.readTree(text).path("version").asInt() != VERSION) {
      throw new StreamException("this checkpoint was written by a newer Weir; run that one");
    }
    Description stored = json.readValue(text, Description.class);
    if (!stored.groupings.equals(groupings)) {
      throw new StreamException(
          "this checkpoint holds the state of %s, and the query needs %s%s, or undo the change"
              .formatted(stored.groupings, groupings, wayForward));
    }
    if (!stored.folders.equals(folders)) {
      throw new StreamException(
          "this checkpoint reads the folders %s, and the query reads %s%s"
              .formatted(stored.folders, folders, wayForward));
    }
    return new Checkpoint(files, root, stored, true);
  }

  /** Returns a name that stays the same for every run from this checkpoint. */
  public String id() {
    return description.id;
  }

  boolean resumes() {
    return resumes;
  }

  String location() {
    return root.toString();
  }

  int partitions() {
    return description.partitions;
  }

  String stateLocation() {
    return new Path(root, "weir/state").toString();
  }

  long watermarkBefore(int operator, long batch) throws IOException {
    return batch == 0
        ? NewestTime.NONE
        : Long.parseLong(read(files, watermarkFile(operator, batch - 1)));
  }

  /** A batch that is run again writes its watermark again. */
  void saveWatermark(int operator, long batch, long watermark) throws IOException {
    write(files, watermarkFile(operator, batch), Long.toString(watermark));
    files.delete(watermarkFile(operator, batch - WATERMARKS_KEPT), false);
  }

  private Path watermarkFile(int operator, long batch) {
    return new Path(root, "weir/watermarks/" + operator + "/" + batch);
  }

  private static String read(FileSystem files, Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static void write(FileSystem files, Path file, String text) throws IOException {
    try (OutputStream out = files.create(file)) {
      out.write(text.getBytes(UTF_8));
    }
  }
}

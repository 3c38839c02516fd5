package dev.weir.engine.catalyst.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.engine.runtime.stream.StreamException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.streaming.checkpointing.CheckpointFileManager;

/** Weir's part of a stream's checkpoint, in the folder "weir" beside Spark's offsets. */
public final class Checkpoint {
  private static final int VERSION = 1;
  private static final int STANDINGS_KEPT = 10;
  private static final String WAY_FORWARD = "; start again with another checkpointLocation";

  /**
   * What a stream's state is, fixed when it first starts.
   *
   * @param store the class of Spark's state store that holds it; empty for Weir's own files
   * @param sources the folders and topics that are read as streams, whose offsets mean nothing in
   *     any other
   * @param groupings each stateful operator's keys, aggregates and stored types
   */
  record Description(
      int version,
      String id,
      int partitions,
      String store,
      List<String> sources,
      List<String> groupings) {
    static Description fresh(
        int partitions, String store, List<String> sources, List<String> groupings) {
      return new Description(
          VERSION, UUID.randomUUID().toString(), partitions, store, sources, groupings);
    }
  }

  private final ObjectMapper json = new ObjectMapper();
  private final CheckpointFileManager files;
  private final Path root;
  private final Description description;
  private final boolean resumes;

  /**
   * Returns the folder that holds a checkpoint's files. They say what a resumed stream reads, so a
   * server keeps its users from writing under this name.
   */
  public static Path filesIn(Path location) {
    return new Path(location, "_checkpoint");
  }

  /** Opens or starts a checkpoint, and refuses one whose state is not the wanted. */
  Checkpoint(Path location, Configuration hadoop, Description wanted) throws IOException {
    this.root = filesIn(location);
    this.files = CheckpointFileManager.create(root, hadoop);
    if (files.exists(new Path(location, "offsets"))) {
      throw new StreamException("this checkpoint was not written by Weir" + WAY_FORWARD);
    }
    Path offsets = new Path(root, "offsets");
    // Until Spark has logged a batch there is no state.
    this.resumes =
        files.exists(offsets)
            && files.list(offsets, file -> !file.getName().startsWith(".")).length > 0;
    Path file = new Path(root, "weir/stream.json");
    if (resumes) {
      this.description = fitting(file, wanted);
    } else {
      this.description = wanted;
      files.delete(file.getParent());
      write(file, wanted);
    }
  }

  private Description fitting(Path file, Description wanted) throws IOException {
    JsonNode text =
        read(file, JsonNode.class)
            .orElseThrow(
                () ->
                    new StreamException(
                        "this checkpoint has no file weir/stream.json, so it is damaged or was not written by Weir"
                            + WAY_FORWARD));
    if (text.path("version").asInt() != VERSION) {
      throw new StreamException("this checkpoint was written by a newer Weir; run that one");
    }
    Description stored = read(file, Description.class).orElseThrow();
    if (!stored.groupings.equals(wanted.groupings)) {
      throw new StreamException(
          "this checkpoint holds the state of %s, and the query needs %s%s, or undo the change"
              .formatted(stored.groupings, wanted.groupings, WAY_FORWARD));
    }
    if (!stored.sources.equals(wanted.sources)) {
      throw new StreamException(
          "this checkpoint reads %s, and the query reads %s%s"
              .formatted(stored.sources, wanted.sources, WAY_FORWARD));
    }
    return stored;
  }

  StreamException damaged(String what) {
    return new StreamException(
        "the checkpoint %s is damaged: %s%s".formatted(root, what, WAY_FORWARD));
  }

  /** Returns a name that stays the same for every run from this checkpoint. */
  String id() {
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

  boolean usesSparksStore() {
    return !description.store.isEmpty();
  }

  String store() {
    return description.store;
  }

  String storeFolder() {
    return new Path(root, "weir/store").toString();
  }

  String stateFolder(String operator) {
    return new Path(root, "weir/state/" + operator).toString();
  }

  Optional<Standing> standing(String operator, long batch) throws IOException {
    return read(standingFile(operator, batch), Standing.class);
  }

  void saveStanding(String operator, long batch, Standing standing) throws IOException {
    write(standingFile(operator, batch), standing);
    files.delete(standingFile(operator, batch - STANDINGS_KEPT));
  }

  private Path standingFile(String operator, long batch) {
    return new Path(root, "weir/watermarks/" + operator + "/" + batch);
  }

  private <T> Optional<T> read(Path file, Class<T> type) throws IOException {
    try (InputStream in = files.open(file)) {
      return Optional.of(json.readValue(in, type));
    } catch (FileNotFoundException none) {
      return Optional.empty();
    } catch (JsonProcessingException malformed) {
      throw damaged(file + " cannot be read");
    }
  }

  private void write(Path file, Object value) throws IOException {
    byte[] text = json.writerWithDefaultPrettyPrinter().writeValueAsBytes(value);
    files.mkdirs(file.getParent());
    CheckpointFileManager.CancellableFSDataOutputStream out = files.createAtomic(file, true);
    try {
      out.write(text);
      out.close();
    } finally {
      out.cancel();
    }
  }
}

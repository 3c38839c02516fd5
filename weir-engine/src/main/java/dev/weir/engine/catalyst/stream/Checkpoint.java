package dev.weir.engine.catalyst.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engine.runtime.stream.StreamException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.IORunnable;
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

  private final CheckedRecords records;
  private final Seal seal;
  private final IORunnable stillOwned;
  private final Path root;
  private final Description description;
  private final boolean resumes;
  private long batchInHand = -1;

  /**
   * Returns the folder that holds a checkpoint's files. They say what a resumed stream reads, so a
   * server keeps its users from writing under this name.
   */
  public static Path filesIn(Path location) {
    return new Path(location, "_checkpoint");
  }

  /** Opens or starts a checkpoint, and refuses one whose state is not the wanted. */
  Checkpoint(Path location, Configuration hadoop, IORunnable stillOwned, Description wanted)
      throws IOException {
    this.root = filesIn(location);
    this.stillOwned = stillOwned;
    CheckpointFileManager files = CheckpointFileManager.create(root, hadoop);
    this.records = new CheckedRecords(files);
    this.seal = new Seal(files, root);
    if (files.exists(new Path(location, "offsets"))) {
      throw new StreamException("this checkpoint was not written by Weir" + WAY_FORWARD);
    }
    this.resumes = seal.hasBatches();
    Path file = new Path(root, "weir/stream.json");
    if (resumes) {
      Description stored = description(file);
      seal.verify();
      this.description = fitting(stored, wanted);
    } else {
      this.description = wanted;
      // A start that failed may have left half a file, for which Spark would refuse the folder.
      files.delete(new Path(root, "offsets"));
      // Where a topic's "latest" lay at that start still holds, but only for the same sources.
      if (!records
          .read(file, Description.class)
          .map(Description::sources)
          .equals(Optional.of(wanted.sources))) {
        files.delete(new Path(root, "sources"));
      }
      files.delete(file.getParent());
      records.write(file, wanted);
    }
  }

  private Description description(Path file) throws IOException {
    JsonNode text =
        records
            .readUnchecked(file)
            .orElseThrow(() ->
                new StreamException(
                    "this checkpoint has no file weir/stream.json, so it is damaged or was not written by Weir"
                        + WAY_FORWARD));
    if (text.path("version").asInt() > VERSION) {
      throw new StreamException("this checkpoint was written by a newer Weir; run that one");
    }
    return records.read(file, Description.class).orElseThrow();
  }

  private static Description fitting(Description stored, Description wanted) {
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

  /** Comes before a batch writes anything. From then on, its input is fixed. */
  void begin(long batch) throws IOException {
    if (batch != batchInHand) {
      stillOwned.run();
      seal.renew(batch);
      batchInHand = batch;
    }
  }

  /** Comes after a run's last batch, whose commit no later one will seal. */
  void end() {
    try {
      if (batchInHand >= 0) {
        stillOwned.run();
        seal.renew(batchInHand);
      }
    } catch (IOException | StreamException unwritable) {
      // The seal before it still holds, as it would after a crash.
    }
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
    return records.read(standingFile(operator, batch), Standing.class);
  }

  void saveStanding(String operator, long batch, Standing standing) throws IOException {
    records.write(standingFile(operator, batch), standing);
    records.delete(standingFile(operator, batch - STANDINGS_KEPT));
  }

  private Path standingFile(String operator, long batch) {
    return new Path(root, "weir/watermarks/" + operator + "/" + batch);
  }
}

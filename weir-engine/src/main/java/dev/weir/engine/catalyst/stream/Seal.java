package dev.weir.engine.catalyst.stream;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Longs;
import dev.weir.engine.runtime.stream.StreamException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.streaming.checkpointing.CheckpointFileManager;

/**
 * Lists the files from which a stream resumes, with their checksums. Spark's logs have none, and it
 * takes a log that has lost its end for a shorter one, so it would skip or repeat input.
 */
final class Seal {
  private static final String FOLDER = "weir/seals";

  /** A source's log starts anew with such a file, which holds all entries before it. */
  private static final String COMPACT = ".compact";

  /**
   * What one seal's file holds.
   *
   * @param checksums the CRC-32C of each file, by its path in the checkpoint
   */
  record Content(long batch, Map<String, Long> checksums) {}

  private final CheckpointFileManager files;
  private final CheckedRecords records;
  private final Path root;

  /** The files of each source's log, from its latest compact one on. */
  private final Map<String, List<String>> sourceLogs = new HashMap<>();

  private Map<String, Long> checksums = Map.of();

  /** Each seal has a new name, since some stores cannot replace a file in one step. */
  private long number = -1;

  Seal(CheckpointFileManager files, Path root) {
    this.files = files;
    this.records = new CheckedRecords(files);
    this.root = root;
  }

  /** Tells whether anything shows that a batch has begun. Until then there is no state. */
  boolean hasBatches() {
    return Stream.of(FOLDER, "offsets", "commits").anyMatch(log -> !numbersIn(log).isEmpty());
  }

  /** Refuses a checkpoint whose files are not as the latest seal says. */
  void verify() throws IOException {
    List<Long> seals = numbersIn(FOLDER);
    if (seals.isEmpty()) {
      // Only a crash at the start of the first batch leaves none.
      if (!numbersIn("offsets").equals(List.of(0L)) || !numbersIn("commits").isEmpty()) {
        throw StreamException.missing(new Path(root, FOLDER));
      }
      return;
    }
    number = seals.getLast();
    Content sealed = records.read(fileOf(number), Content.class).orElseThrow();
    checksums = new HashMap<>(sealed.checksums);
    // Without its commit, the last batch is merely run again.
    String commit = "commits/" + sealed.batch;
    if (!files.exists(new Path(root, commit))) {
      checksums.remove(commit);
    }
    for (Map.Entry<String, Long> file : checksums.entrySet()) {
      Path path = new Path(root, file.getKey());
      long found = checksumOf(path).orElseThrow(() -> StreamException.missing(path));
      if (found != file.getValue()) {
        throw StreamException.damaged(path);
      }
    }
    seals.subList(0, seals.size() - 1).forEach(older -> files.delete(fileOf(older)));
  }

  /** Seals what has been logged up to this batch. No file changes once it is written. */
  void renew(long batch) throws IOException {
    List<String> logs = new ArrayList<>(List.of("offsets", "commits"));
    logs.addAll(foldersIn("weir/watermarks"));
    List<String> names = new ArrayList<>(List.of("metadata"));
    logs.forEach(log -> names.addAll(List.of(log + "/" + (batch - 1), log + "/" + batch)));
    foldersIn("sources").forEach(source -> names.addAll(logOf(source)));
    Map<String, Long> renewed = new TreeMap<>();
    for (String name : names) {
      Long known = checksums.get(name);
      (known != null ? Optional.of(known) : checksumOf(new Path(root, name)))
          .ifPresent(checksum -> renewed.put(name, checksum));
    }
    records.write(fileOf(number + 1), new Content(batch, renewed));
    files.delete(fileOf(number++));
    checksums = renewed;
  }

  /** A log keeps its old files for minutes, too many to list in each batch. */
  private List<String> logOf(String source) {
    List<String> log = sourceLogs.computeIfAbsent(source, first -> new ArrayList<>());
    long next =
        log.isEmpty()
            ? namesIn(source)
                .filter(name -> name.matches("\\d+\\" + COMPACT))
                .mapToLong(Seal::numberOf)
                .max()
                .orElse(0)
            : numberOf(log.getLast()) + 1;
    for (; ; next++) {
      String entry = source + "/" + next;
      if (files.exists(new Path(root, entry))) {
        log.add(entry);
      } else if (files.exists(new Path(root, entry + COMPACT))) {
        log.clear();
        log.add(entry + COMPACT);
      } else {
        return log;
      }
    }
  }

  private static long numberOf(String entry) {
    return Long.parseLong(StringUtils.substringBefore(new Path(entry).getName(), "."));
  }

  private Path fileOf(long seal) {
    return new Path(root, FOLDER + "/" + seal);
  }

  private List<Long> numbersIn(String folder) {
    return namesIn(folder).map(Longs::tryParse).filter(Objects::nonNull).sorted().toList();
  }

  private List<String> foldersIn(String folder) {
    return namesIn(folder)
        .filter(name -> !name.startsWith("."))
        .map(name -> folder + "/" + name)
        .toList();
  }

  private Stream<String> namesIn(String folder) {
    Path path = new Path(root, folder);
    return files.exists(path)
        ? Stream.of(files.list(path)).map(entry -> entry.getPath().getName())
        : Stream.empty();
  }

  private Optional<Long> checksumOf(Path file) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(files.open(file), new CRC32C())) {
      ByteStreams.exhaust(in);
      return Optional.of(in.getChecksum().getValue());
    } catch (FileNotFoundException none) {
      return Optional.empty();
    }
  }
}

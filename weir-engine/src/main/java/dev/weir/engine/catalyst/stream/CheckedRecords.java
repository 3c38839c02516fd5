package dev.weir.engine.catalyst.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.weir.engine.runtime.stream.StreamException;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.streaming.checkpointing.CheckpointFileManager;

/** A checkpoint's small files: each a JSON object, with the CRC-32C of its other fields. */
final class CheckedRecords {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CHECKSUM = "checksum";

  private final CheckpointFileManager files;

  CheckedRecords(CheckpointFileManager files) {
    this.files = files;
  }

  /** Returns empty if there is no such file. */
  <T> Optional<T> read(Path file, Class<T> type) throws IOException {
    Optional<JsonNode> content = readUnchecked(file);
    if (content.isEmpty()) {
      return Optional.empty();
    }
    if (!(content.get() instanceof ObjectNode fields)
        || !String.valueOf(fields.remove(CHECKSUM)).equals(Long.toString(checksumOf(fields)))) {
      throw StreamException.damaged(file);
    }
    return Optional.of(JSON.treeToValue(fields, type));
  }

  Optional<JsonNode> readUnchecked(Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      return Optional.of(JSON.readTree(in));
    } catch (FileNotFoundException none) {
      return Optional.empty();
    } catch (JsonProcessingException | CharConversionException malformed) {
      throw StreamException.damaged(file);
    }
  }

  /** Writes all or nothing. */
  void write(Path file, Object record) throws IOException {
    ObjectNode fields = JSON.valueToTree(record);
    fields.put(CHECKSUM, checksumOf(fields));
    files.mkdirs(file.getParent());
    CheckpointFileManager.CancellableFSDataOutputStream out = files.createAtomic(file, true);
    try {
      out.write(JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(fields));
      out.close();
    } finally {
      out.cancel();
    }
  }

  void delete(Path file) {
    files.delete(file);
  }

  private static long checksumOf(ObjectNode fields) {
    return Hashing.crc32c().hashString(fields.toString(), UTF_8).padToLong();
  }
}

package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.hash.Hashing;
import dev.weir.engine.runtime.SharedHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.streaming.checkpointing.CheckpointFileManager;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * One task's events on a side path, as lines of JSON. The file appears when the task succeeds. It
 * is named after its first event's place, so a task that runs again replaces it.
 */
public final class SideFile {
  private final String folder;
  private final SharedHadoop hadoop;
  private @Nullable JsonGenerator json;

  SideFile(String folder, SharedHadoop hadoop) {
    this.folder = folder;
    this.hadoop = hadoop;
  }

  public void write(String place, String reason, String event) {
    try {
      if (json == null) {
        json = open(place);
      }
      json.writeStartObject();
      json.writeStringField("place", place);
      json.writeStringField("reason", reason);
      json.writeStringField("event", event);
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException failure) {
      throw new UncheckedIOException(
          "cannot write to " + folder + ": " + failure.getMessage(), failure);
    }
  }

  private JsonGenerator open(String firstPlace) throws IOException {
    Path file = new Path(folder, Hashing.murmur3_128().hashString(firstPlace, UTF_8) + ".json");
    CheckpointFileManager files = CheckpointFileManager.create(file, hadoop.get());
    files.mkdirs(file.getParent());
    CheckpointFileManager.CancellableFSDataOutputStream out = files.createAtomic(file, true);
    JsonGenerator generator =
        new JsonFactory().createGenerator((OutputStream) out).setRootValueSeparator(null);
    TaskContext.get()
        .addTaskCompletionListener(
            (TaskCompletionListener)
                task -> {
                  try {
                    if (task.isFailed() || task.isInterrupted()) {
                      out.cancel();
                    } else {
                      generator.close();
                    }
                  } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                  }
                });
    return generator;
  }
}

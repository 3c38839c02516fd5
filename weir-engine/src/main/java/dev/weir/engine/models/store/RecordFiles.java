package dev.weir.engine.models.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Keeps a record in a model's folder. */
public final class RecordFiles {
  private RecordFiles() {}

  private static ObjectMapper mapper() {
    return new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);
  }

  public static void write(FileSystem files, Path file, Object record) throws IOException {
    try (OutputStream out = files.create(file)) {
      mapper().writerWithDefaultPrettyPrinter().writeValue(out, record);
    }
  }

  /** Returns empty if there is no such file. */
  public static <T> Optional<T> read(FileSystem files, Path file, Class<T> type)
      throws IOException {
    try (InputStream in = files.open(file)) {
      return Optional.ofNullable(mapper().readValue(in, type));
    } catch (FileNotFoundException none) {
      return Optional.empty();
    } catch (JsonProcessingException malformed) {
      throw new IOException("the file " + file.getName() + " is damaged", malformed);
    }
  }
}

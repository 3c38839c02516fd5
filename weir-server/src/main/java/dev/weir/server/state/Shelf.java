package dev.weir.server.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import dev.weir.server.config.ConfigException;
import dev.weir.server.config.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Things of one kind that outlast the server, each in a file of its own. */
public final class Shelf<T> {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path folder;
  private final Class<T> type;

  Shelf(Path folder, Class<T> type) {
    this.folder = folder;
    this.type = type;
  }

  /** A key may hold any character, so the file is named by its hash. */
  private Path fileOf(String key) {
    return folder.resolve(
        Hashing.sha256().hashString(key, UTF_8).toString().substring(0, 32) + ".json");
  }

  public void put(String key, T thing) {
    try {
      PrivateFiles.replace(
          fileOf(key),
          JSON.writeValueAsBytes(
              JSON.createObjectNode()
                  .put("version", VERSION)
                  .put("key", key)
                  .put("stored", System.currentTimeMillis())
                  .putPOJO("value", thing)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public boolean remove(String key) {
    try {
      return Files.deleteIfExists(fileOf(key));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Returns them by key, oldest first. */
  public Map<String, T> all() throws IOException {
    List<Map.Entry<JsonNode, T>> entries = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(PrivateFiles.folder(folder), "*.json")) {
      for (Path file : files) {
        entries.add(read(file));
      }
    }
    entries.sort(Comparator.comparingLong(entry -> entry.getKey().path("stored").asLong()));
    Map<String, T> all = new LinkedHashMap<>();
    entries.forEach(entry -> all.put(entry.getKey().path("key").asText(), entry.getValue()));
    return all;
  }

  private Map.Entry<JsonNode, T> read(Path file) throws IOException {
    try {
      JsonNode stored = JSON.readTree(file.toFile());
      if (stored.path("version").asInt() > VERSION) {
        throw new ConfigException(file + " was written by a newer Weir");
      }
      return Map.entry(stored, JSON.treeToValue(stored.required("value"), type));
    } catch (JsonProcessingException | IllegalArgumentException damaged) {
      throw new ConfigException(file + " is damaged; restore it, or delete it to go on without it");
    }
  }
}

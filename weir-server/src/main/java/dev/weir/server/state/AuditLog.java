package dev.weir.server.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.weir.server.access.Identity;
import dev.weir.server.config.PrivateFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/** Records who ran what, and each denial, as one line of JSON each. */
public final class AuditLog {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int REFUSALS_A_SECOND = 50;

  private final Path file;

  /**
   * Anyone who can reach the port can cause these, and must not be able to fill the disk quickly.
   */
  private long second;

  private int refusalsInSecond;

  AuditLog(Path file) throws IOException {
    this.file = file;
    append("");
  }

  /** Throws if it cannot be written, so that nothing runs unrecorded. */
  public void record(String event, Identity who, Map<String, ?> details) {
    write(
        event,
        ImmutableMap.<String, Object>builder()
            .put("caller", who.caller())
            .put("owner", who.owner())
            .putAll(details)
            .buildOrThrow());
  }

  public synchronized void refused(String address, String caller, String path, String reason) {
    long now = Instant.now().getEpochSecond();
    refusalsInSecond = now == second ? refusalsInSecond + 1 : 1;
    second = now;
    if (refusalsInSecond <= REFUSALS_A_SECOND) {
      write(
          "refused",
          ImmutableMap.of("address", address, "caller", caller, "path", path, "reason", reason));
    }
  }

  private void write(String event, Map<String, ?> details) {
    ObjectNode line =
        JSON.createObjectNode().put("time", Instant.now().toString()).put("event", event);
    details.forEach((name, value) -> line.set(name, JSON.valueToTree(value)));
    try {
      append(line + "\n");
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot write the audit log", failure);
    }
  }

  /** The file is opened each time, so that it can be rotated by renaming it. */
  private synchronized void append(String text) throws IOException {
    try (OutputStream out =
        Channels.newOutputStream(
            Files.newByteChannel(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                PrivateFiles.OWNER_ONLY))) {
      out.write(text.getBytes(UTF_8));
    }
  }
}

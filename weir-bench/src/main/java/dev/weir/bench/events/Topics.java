package dev.weir.bench.events;

import com.google.common.io.Closer;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;

/** One part of the input: a file in each topic's folder, all for the same stretch of time. */
public final class Topics implements Closeable {
  private final Path folder;
  private final int part;
  private final Map<String, Writer> files = new HashMap<>();
  private final Closer closer = Closer.create();

  public Topics(Path folder, int part) {
    this.folder = folder;
    this.part = part;
  }

  public void add(String topic, String line) throws IOException {
    Writer writer = files.get(topic);
    if (writer == null) {
      Path hidden = Files.createDirectories(folder.resolve(topic)).resolve(".unfinished");
      closer.register(() -> publish(hidden));
      writer = closer.register(Files.newBufferedWriter(hidden));
      files.put(topic, writer);
    }
    writer.append(line).append('\n');
  }

  /** Streams read the oldest file first. */
  private void publish(Path hidden) throws IOException {
    Files.setLastModifiedTime(hidden, FileTime.fromMillis(Events.START_MILLIS + 1000L * part));
    Files.move(hidden, hidden.resolveSibling(fileName(part)));
  }

  public static String fileName(int part) {
    return "part-%05d.json".formatted(part);
  }

  /** Writes the events from the first number up to, but without, the second. */
  public static void writePart(Path folder, int part, Events events, long from, long to)
      throws IOException {
    try (Topics topics = new Topics(folder, part)) {
      for (long number = from; number < to; number++) {
        events.write(number, topics);
      }
    }
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}

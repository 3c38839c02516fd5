package dev.weir.bench.events;

import dev.weir.bench.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;

/**
 * A benchmark's files, which are made once and kept.
 *
 * @param eventsBefore how many events precede a part
 */
public record Input(
    String name, int parts, IntToLongFunction eventsBefore, Supplier<Events> events) {
  /** A topic with a file for each part, which are blank but for one time in the far future. */
  public static final String CLOSING = "closing";

  public static final int EQUAL_PARTS = 20;

  public static Input inEqualParts(String name, long total, Supplier<Events> events) {
    return new Input(name + "-" + total, EQUAL_PARTS, part -> total * part / EQUAL_PARTS, events);
  }

  public Path folder() {
    return Jvm.workFolder().resolve("events").resolve(name);
  }

  public void make() throws IOException {
    if (Files.exists(folder())) {
      return;
    }
    System.err.println("writing " + folder());
    Path unfinished = folder().resolveSibling(name + ".unfinished");
    FileUtils.deleteDirectory(unfinished.toFile());
    Events source = events.get();
    try (Topics tables = new Topics(unfinished, 0)) {
      source.writeDimensions(tables);
    }
    for (int part = 0; part < parts; part++) {
      Topics.writePart(
          unfinished,
          part,
          source,
          eventsBefore.applyAsLong(part),
          eventsBefore.applyAsLong(part + 1));
      try (Topics closing = new Topics(unfinished, part)) {
        closing.add(CLOSING, part == parts - 1 ? "{\"event_time\":\"2030-01-01T00:00:00Z\"}" : "");
      }
    }
    Files.move(unfinished, folder());
  }
}

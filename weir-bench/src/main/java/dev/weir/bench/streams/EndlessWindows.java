package dev.weir.bench.streams;

import com.google.common.base.Preconditions;
import dev.weir.bench.WeirContender;
import dev.weir.bench.events.Events;
import dev.weir.bench.events.Input;
import dev.weir.bench.events.Topics;
import dev.weir.bench.events.WebRequests;
import dev.weir.bench.functions.Mean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Feeds one running stream of windows ten times the usual events, a file at a time, and checks that
 * neither its heap nor its checkpoint grows. Files that it has read are deleted.
 */
final class EndlessWindows {
  static final String NAME = "events: endless windows";

  private static final int BATCHES = 100;
  private static final double MOST_GROWTH = 1.25;

  /** Spark keeps a few kilobytes of log for each of its last 100 batches. */
  private static final long SLACK_BYTES = 1 << 20;

  private EndlessWindows() {}

  public static void main(String[] arguments) throws Exception {
    long eventsPerBatch = Scale.ofThisJvm().events() * 10 / BATCHES;
    Input input = new Input("endless", BATCHES, part -> part * eventsPerBatch, WebRequests::new);
    Job job = new Job(NAME, Job.Kind.WINDOWS, "requests", input, 1, Mean.class, "");
    Path requests = input.folder().resolve("requests");
    FileUtils.deleteDirectory(requests.toFile());
    Files.createDirectories(requests);
    BlockingQueue<Checksum> written = new LinkedBlockingQueue<>();
    List<Long> heap = new ArrayList<>();
    List<Long> disk = new ArrayList<>();
    Checksum total = new Checksum();
    try (Scratch checkpoint = Scratch.create();
        WeirContender weir = new WeirContender()) {
      WeirStreams.start(weir.session(), job, checkpoint.folder(), "", written::add);
      Events events = input.events().get();
      for (int part = 0; part < BATCHES; part++) {
        Topics.writePart(
            input.folder(), part, events, part * eventsPerBatch, (part + 1) * eventsPerBatch);
        Checksum batch = written.poll(2, TimeUnit.MINUTES);
        if (batch == null) {
          throw new IOException("the stream wrote nothing for batch " + part);
        }
        total.addAll(batch);
        Files.delete(requests.resolve(Topics.fileName(part)));
        System.gc();
        heap.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        disk.add(sizeOf(checkpoint.folder().toFile()));
      }
    }
    System.out.printf(
        "%s: %,d events gave %,d rows%n", NAME, eventsPerBatch * BATCHES, total.rows());
    boolean flat = isFlat("heap after a collection", heap);
    Preconditions.checkState(isFlat("checkpoint", disk) && flat, "the stream keeps growing");
  }

  /** The stream deletes files meanwhile, and such a file counts as empty. */
  private static long sizeOf(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Stream.of(children).mapToLong(EndlessWindows::sizeOf).sum();
  }

  /** Compares the peaks of the second quarter and the last, since snapshots come and go. */
  private static boolean isFlat(String what, List<Long> bytes) {
    long early = Collections.max(bytes.subList(BATCHES / 4, BATCHES / 2));
    long late = Collections.max(bytes.subList(BATCHES * 3 / 4, BATCHES));
    System.out.printf("%s: %,d KB early, %,d KB at the end%n", what, early >> 10, late >> 10);
    return late <= early * MOST_GROWTH + SLACK_BYTES;
  }
}

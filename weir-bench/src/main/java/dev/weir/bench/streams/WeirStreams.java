package dev.weir.bench.streams;

import dev.weir.bench.Timing;
import dev.weir.bench.WeirContender;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.lang.results.JsonLinesPrinter;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Weir with its defaults. A timed run is the whole script, with a checkpoint for each batch. */
final class WeirStreams {
  private WeirStreams() {}

  public static void main(String[] arguments) throws Exception {
    Scale scale = Scale.ofThisJvm();
    try (WeirContender weir = new WeirContender()) {
      for (Job job : Job.matching(arguments[0], scale)) {
        job.measure(scale, () -> runToEnd(weir.session(), job)).print();
      }
    }
  }

  static Timing runToEnd(Session session, Job job) throws IOException {
    try (Scratch checkpoint = Scratch.create()) {
      Checksum answer = new Checksum();
      BatchClock clock = new BatchClock();
      start(
          session,
          job,
          checkpoint.folder(),
          "and until='end'",
          batch -> {
            answer.addAll(batch);
            clock.batchEnded();
          });
      return new Timing(job.name(), clock.millis(job), answer.toString());
    }
  }

  static void start(
      Session session, Job job, Path checkpoint, String moreOptions, Consumer<Checksum> eachBatch)
      throws IOException {
    String script =
        """
        create temporary function f as '%s';
        %s
        save append answer as checksum.`` where mode='%s' and checkpointLocation='%s' %s;
        """
            .formatted(
                job.function().getName(),
                job.text("byzer"),
                job.kind() == Job.Kind.WINDOWS ? "append" : "changelog",
                checkpoint,
                moreOptions);
    session.run(
        new Request(
            new Source(job.name(), script),
            Map.of(),
            Optional.empty(),
            ChecksumSink.listener(eachBatch)),
        new JsonLinesPrinter(Writer.nullWriter()));
  }
}

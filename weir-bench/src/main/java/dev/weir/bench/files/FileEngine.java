package dev.weir.bench.files;

import dev.weir.bench.Timing;
import java.nio.file.Path;

/** An engine that reads and writes files. */
interface FileEngine {
  int WARM_UP_RUNS = 2;
  int TIMED_RUNS = 3;

  /** Loads the files, and answers the work's query. */
  double read(FileWork work, Path files) throws Exception;

  /** Replaces the files by the work's rows. */
  void write(FileWork work, Path files) throws Exception;

  default void measure(FileWork work) throws Exception {
    Timing timing =
        Timing.median(WARM_UP_RUNS, TIMED_RUNS, () -> Timing.of(work.name(), () -> run(work)));
    (work.kind() == FileWork.Kind.WRITE
            ? new Timing(work.name(), timing.millis(), String.valueOf(read(work, work.output())))
            : timing)
        .print();
  }

  private double run(FileWork work) throws Exception {
    if (work.kind() == FileWork.Kind.READ) {
      return read(work, work.input());
    }
    write(work, work.output());
    return work.kind() == FileWork.Kind.ROUND_TRIP ? read(work, work.output()) : 0;
  }
}

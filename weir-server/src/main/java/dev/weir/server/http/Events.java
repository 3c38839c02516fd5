package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.script.Progress;
import dev.weir.lang.results.Cells;
import dev.weir.lang.results.Column;
import dev.weir.lang.results.ResultSink;
import dev.weir.server.work.ScriptJob;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Writes what a script does as it happens, one JSON object a line. A reader that leaves stops it.
 */
final class Events implements Progress, ResultSink {
  private final Writer out;
  private final ScriptJob job;
  private final OptionalInt wanted;
  private final boolean asCells;
  private final ReentrantLock writing = new ReentrantLock();
  private final List<RunningStream> streams = new ArrayList<>();
  private boolean isOver;
  private long rows;

  Events(OutputStream out, ScriptJob job, OptionalInt wanted, boolean asCells) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.job = job;
    this.wanted = wanted;
    this.asCells = asCells;
  }

  void send(String event, Object value) {
    write(event, Call.json(value), true);
  }

  /** Says nothing while rows are being written, so that a slow reader holds up no other's beat. */
  void sendUnlessBusy(String event, Supplier<Object> value) {
    if (writing.tryLock()) {
      try {
        send(event, value.get());
      } finally {
        writing.unlock();
      }
    }
  }

  /**
   * The script's streams may go on giving notices, and the response is no longer this call's then.
   */
  void sendLast(String event, Object value) {
    writing.lock();
    try {
      send(event, value);
      isOver = true;
    } finally {
      writing.unlock();
    }
  }

  private boolean write(String event, String json, boolean atOnce) {
    writing.lock();
    try {
      if (!isOver) {
        out.append("{\"").append(event).append("\":").append(json).append("}\n");
        if (atOnce) {
          out.flush();
        }
      }
    } catch (IOException readerLeft) {
      isOver = true;
      job.stop("was cancelled, since its caller left");
    } finally {
      writing.unlock();
    }
    return !isOver;
  }

  @Override
  public void statementEnded(int line, Duration took) {
    write("timing", Call.json(ImmutableMap.of("line", line, "ms", took.toMillis())), false);
  }

  @Override
  public void notice(int line, String message) {
    send("notice", ImmutableMap.of("line", line, "message", message));
  }

  /** The command line would wait for it, and here it outlasts the call. */
  void noteStreamsLeftRunning() {
    streams.stream()
        .filter(RunningStream::isRunning)
        .forEach(stream ->
            notice(
                job.line(),
                "the stream '%s' runs on in the server, until !kill stops it"
                    .formatted(stream.job().name())));
  }

  @Override
  public void streamStarted(RunningStream stream) {
    streams.add(stream);
  }

  @Override
  public OptionalInt mostRows() {
    return wanted.isPresent() ? OptionalInt.of(wanted.getAsInt() + 1) : wanted;
  }

  @Override
  public void start(List<Column> columns) {
    rows = 0;
    write("columns", Call.json(columns), false);
  }

  @Override
  public void row(String json) throws IOException {
    rows++;
    if (!isCut() && !(asCells ? write("cells", cellsOf(json), false) : write("row", json, false))) {
      throw new IOException("the caller has left");
    }
  }

  private static String cellsOf(String row) throws IOException {
    return Call.json(Cells.of(row).stream().map(cell -> cell.orElse(null)).toList());
  }

  private boolean isCut() {
    return wanted.isPresent() && rows > wanted.getAsInt();
  }

  @Override
  public void end() {
    send("end", Map.of("truncated", isCut()));
  }
}

package dev.weir.engine.streams;

import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamSettings;
import dev.weir.engine.core.Durations;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The options of a {@code save} whose table is a stream. A batch table is saved as a stream of one
 * batch would be, so one script serves both.
 */
public record StreamOptions(
    StreamSettings settings,
    Optional<Until> until,
    Duration betweenBatches,
    Optional<String> checkpoint) {
  /** When the statement returns. */
  public enum Until {
    CAUGHT_UP,
    END
  }

  private static final Option<OutputMode> MODE =
      Option.choice(
          "mode", "What a stream writes for each batch; append by default.", OutputMode.class);
  private static final Option<Until> UNTIL =
      Option.choice(
          "until",
          "Waits for the input that is there now; with end, every window then fires.",
          Map.of("caughtUp", Until.CAUGHT_UP, "end", Until.END));
  private static final Option<Integer> DURATION =
      Option.count("duration", "The seconds between a stream's batches.", 0);
  private static final Option<Rendered> CHECKPOINT =
      Option.text(
          "checkpointLocation",
          "The folder for a stream's offsets and state, from which it resumes.");

  private static final Option<Duration> STATE_TTL =
      Durations.option(
          "stateTtl", "How long a key's state lasts after its last row; for ever by default.");
  private static final Option<Rendered> SIDE_PATH =
      Option.text(
          "sidePath",
          "The folder for malformed and late events, which otherwise stop the stream or are dropped.");

  public static final OptionSet ALL =
      OptionSet.of(MODE, UNTIL, DURATION, CHECKPOINT, STATE_TTL, SIDE_PATH);

  public static StreamOptions of(Invocation invocation) {
    Options given = invocation.options();
    return new StreamOptions(
        new StreamSettings(
            given.find(MODE).orElse(OutputMode.APPEND),
            given.find(STATE_TTL),
            given.find(SIDE_PATH).map(invocation.locations()::resolve)),
        given.find(UNTIL),
        Duration.ofSeconds(given.find(DURATION).orElse(0)),
        given.find(CHECKPOINT).map(invocation.locations()::resolve));
  }

  public void requireCheckpoint(Invocation invocation, String sink) {
    if (checkpoint.isEmpty()) {
      throw new ScriptException(
          invocation.path().position(),
          "a stream into %s needs the option checkpointLocation, so that it can resume"
              .formatted(sink));
    }
  }

  /** Adds what the stream itself writes to a step's needs. */
  public Step authorizing(Step step) {
    Step checkpointed =
        checkpoint.map(path -> step.needing(Access.Kind.WRITE_PATH, path)).orElse(step);
    return settings
        .sidePath()
        .map(path -> checkpointed.needing(Access.Kind.WRITE_PATH, path))
        .orElse(checkpointed);
  }

  /** Returns a batch table as the one batch of a stream would be. */
  public Dataset<Row> asOnlyBatch(Dataset<Row> table) {
    return mode() == OutputMode.CHANGELOG
        ? table.selectExpr("'+I' as _op", "0L as _batch", "*")
        : table;
  }

  public OutputMode mode() {
    return settings.mode();
  }
}

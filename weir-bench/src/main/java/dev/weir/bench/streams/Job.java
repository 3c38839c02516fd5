package dev.weir.bench.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.weir.bench.Timing;
import dev.weir.bench.events.Input;
import dev.weir.bench.events.SensorReadings;
import dev.weir.bench.events.ShopEvents;
import dev.weir.bench.events.WebRequests;
import dev.weir.bench.functions.DistinctIds;
import dev.weir.bench.functions.Mean;
import dev.weir.bench.functions.UnmergedMean;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.apache.flink.table.functions.UserDefinedFunction;

/**
 * A query over JSON events. Each engine has a script for it, which defines the table {@code
 * answer}.
 *
 * @param script the name of those resources
 * @param filesPerBatch of each topic
 * @param function what the scripts call as {@code f}
 * @param key what the scripts group by, if they leave that open
 */
record Job(
    String name,
    Kind kind,
    String script,
    Input input,
    int filesPerBatch,
    Class<? extends UserDefinedFunction> function,
    String key) {
  enum Kind {
    WINDOWS,
    CHANGELOG,
    BATCH,
    /** A changelog whose time is that of one small batch. */
    SMALL_BATCHES
  }

  private static final int SMALL_BATCHES = 60;
  private static final int ROWS_IN_SMALL_BATCH = 5;

  static List<Job> matching(String pattern, Scale scale) {
    long events = scale.events();
    long manyKeys = events / 10;
    int files = Input.EQUAL_PARTS / scale.batches();
    Input shop = Input.inEqualParts("shop", events, ShopEvents::new);
    Input requests = Input.inEqualParts("requests", events, WebRequests::new);
    Input readings = Input.inEqualParts("readings", events, () -> new SensorReadings(manyKeys));
    return Stream.of(
            new Job(
                "events: product statistics",
                Kind.WINDOWS,
                "products",
                shop,
                files,
                Mean.class,
                ""),
            new Job(
                "events: hopping windows",
                Kind.WINDOWS,
                "requests",
                requests,
                files,
                Mean.class,
                ""),
            running("events: running average, few keys", readings, files, Mean.class, "sensor"),
            running(
                "events: running average, few keys, no merge",
                readings,
                files,
                UnmergedMean.class,
                "sensor"),
            running("events: running average, many keys", readings, files, Mean.class, "device"),
            running(
                "events: running average, many keys, no merge",
                readings,
                files,
                UnmergedMean.class,
                "device"),
            new Job(
                "events: set in an accumulator, batch",
                Kind.BATCH,
                "visitors",
                requests,
                files,
                DistinctIds.class,
                ""),
            smallBatches("events: small batch, few keys", ROWS_IN_SMALL_BATCH),
            smallBatches("events: small batch, many keys", manyKeys))
        .filter(job -> Pattern.compile(pattern).matcher(job.name).find())
        .toList();
  }

  static Job running(
      String name, Input input, int files, Class<? extends UserDefinedFunction> mean, String key) {
    return new Job(name, Kind.CHANGELOG, "readings", input, files, mean, key);
  }

  /** The first batch fills the state. */
  private static Job smallBatches(String name, long keys) {
    Input input =
        new Input(
            "trickle-" + keys,
            1 + SMALL_BATCHES,
            part -> part == 0 ? 0 : keys + (part - 1L) * ROWS_IN_SMALL_BATCH,
            () -> new SensorReadings(keys));
    return new Job(name, Kind.SMALL_BATCHES, "readings", input, 1, Mean.class, "device");
  }

  /** Returns an engine's script with its variables filled in. */
  String text(String extension) throws IOException {
    String steps =
        filesPerBatch < input.parts() ? "and maxFilesPerTrigger=\"" + filesPerBatch + "\"" : "";
    return StringSubstitutor.replace(
        Resources.toString(Resources.getResource("streams/" + script + "." + extension), UTF_8),
        Map.of(
            "input",
            input.folder(),
            "key",
            key,
            "keyType",
            key.equals("sensor") ? "string" : "bigint",
            "asStream",
            "stream=\"true\" " + steps));
  }

  /** Returns the median run. One of small batches is a median itself, so one is timed. */
  Timing measure(Scale scale, Callable<Timing> run) throws Exception {
    return Timing.median(1, kind == Kind.SMALL_BATCHES ? 1 : scale.runs(), run);
  }
}

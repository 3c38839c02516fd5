package dev.weir.bench.streams;

import com.google.common.base.Preconditions;
import dev.weir.bench.Timing;
import dev.weir.bench.WeirContender;
import dev.weir.bench.events.Input;
import dev.weir.bench.events.SensorReadings;
import dev.weir.bench.functions.Mean;

/** Keeps a running average for as many keys as other jobs have events, and updates each once. */
final class LiveKeys {
  static final String NAME = "events: live keys";

  private LiveKeys() {}

  public static void main(String[] arguments) throws Exception {
    long keys = Scale.ofThisJvm().events();
    Input input = Input.inEqualParts("devices", 2 * keys, () -> new SensorReadings(keys));
    input.make();
    Job job = Job.running(NAME, input, 1, Mean.class, "device");
    Timing timing;
    try (WeirContender weir = new WeirContender()) {
      timing = WeirStreams.runToEnd(weir.session(), job);
    }
    String right = DuckQueries.run(job).answer();
    Preconditions.checkState(
        timing.answer().equals(right), "Weir gave %s, and DuckDB %s", timing.answer(), right);
    System.out.printf(
        "%s: %,d keys and %,d events in a heap of %,d MB: %,d ms%n",
        NAME, keys, 2 * keys, Runtime.getRuntime().maxMemory() >> 20, timing.millis());
  }
}

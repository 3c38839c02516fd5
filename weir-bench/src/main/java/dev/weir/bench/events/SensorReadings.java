package dev.weir.bench.events;

import java.io.IOException;
import java.util.SplittableRandom;

/**
 * Temperatures, from 1,000 sensors and many devices. They are quarters of a degree, so that their
 * sums are exact in any order.
 */
public final class SensorReadings implements Events {
  private static final long LARGE_PRIME = 2_654_435_761L;

  private final SplittableRandom random = new SplittableRandom(1);
  private final long devices;

  /** Any run of this many events has each device once, in scattered order. */
  public SensorReadings(long devices) {
    this.devices = devices;
  }

  @Override
  public void write(long number, Topics topics) throws IOException {
    topics.add(
        "readings",
        "{\"sensor\":\"sensor_"
            + random.nextInt(1000)
            + "\",\"device\":"
            + number % devices * LARGE_PRIME % devices * 7919
            + ",\"ts\":"
            + (START_MILLIS + number)
            + ",\"temperature\":"
            + random.nextInt(-80, 200) / 4.0
            + "}");
  }
}

package dev.weir.bench.events;

import java.io.IOException;
import java.util.SplittableRandom;

/**
 * An access log: a request each millisecond, up to a second out of order, to 1,000 paths from 5,000
 * users. Latencies are quarters, so that their sums are exact in any order.
 */
public final class WebRequests implements Events {
  private final SplittableRandom random = new SplittableRandom(2);

  @Override
  public void write(long number, Topics topics) throws IOException {
    topics.add(
        "requests",
        "{\"ts\":"
            + (START_MILLIS + number - random.nextInt(1000))
            + ",\"host\":\"web-"
            + random.nextInt(12)
            + "\",\"method\":\""
            + (random.nextInt(5) == 0 ? "POST" : "GET")
            + "\",\"path\":\"/api/v2/items/"
            + random.nextInt(1000)
            + "\",\"visitor\":"
            + (700_000 + random.nextInt(5000))
            + ",\"status\":"
            + (random.nextInt(50) == 0 ? 503 : 200)
            + ",\"sent\":"
            + random.nextInt(200_000)
            + ",\"latency\":"
            + random.nextInt(4000) / 4.0
            + "}");
  }
}

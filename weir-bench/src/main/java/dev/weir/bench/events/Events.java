package dev.weir.bench.events;

import java.io.IOException;

/** Makes up JSON events, in the order of their times. The same calls give the same bytes. */
public interface Events {
  /** 2024-05-01 00:00:03 UTC, which is inside a window. */
  long START_MILLIS = 1_714_521_603_000L;

  /** Writes the event with this number, as a line of its topic. */
  void write(long number, Topics topics) throws IOException;

  /** Writes the tables that the events refer to. */
  default void writeDimensions(Topics tables) throws IOException {}
}

package dev.weir.engine.core;

/** Hears of one stream's start, of each of its batches, and of its end. */
@FunctionalInterface
public interface StreamListener {
  /** The event is started, progress or terminated. Only progress has more JSON than {@code {}}. */
  void heard(String stream, String event, String json);
}

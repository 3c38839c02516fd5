package dev.weir.engine.catalyst.stream;

import dev.weir.engine.runtime.stream.NewestTime;

/**
 * One watermark of a stream's plan: how far it trails, and the newest time of the present batch.
 */
record Watermark(long delayMicros, NewestTime newest) {}

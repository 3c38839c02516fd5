package dev.weir.engine.runtime.bytes;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;

/**
 * Turns a zone's local times into instants. Asking its rules is slow, so it remembers the offsets
 * of spans of some days in which they do not change. It serves one thread.
 */
public final class ZoneOffsets {
  private static final long MICROS_A_SECOND = 1_000_000;
  private static final int SPAN_BITS = 18;
  private static final int SPANS = 1024;
  private static final int UNSTEADY = Integer.MIN_VALUE;

  /** More than any zone's offset. */
  private static final long MARGIN_SECONDS = 86_400;

  private final ZoneRules rules;
  private final int[] spans;
  private final int[] offsets;

  public ZoneOffsets(ZoneId zone) {
    this.rules = zone.getRules();
    this.spans = new int[rules.isFixedOffset() ? 1 : SPANS];
    this.offsets = new int[spans.length];
    Arrays.fill(spans, Integer.MIN_VALUE);
  }

  /** In a gap or an overlap this takes the earlier offset, as Spark does. */
  public long instantOf(long localMicros) {
    long second = Math.floorDiv(localMicros, MICROS_A_SECOND);
    int span = spans.length == 1 ? 0 : (int) (second >> SPAN_BITS);
    int slot = span & (spans.length - 1);
    if (spans[slot] != span) {
      spans[slot] = span;
      offsets[slot] = steadyOffsetOf(span);
    }
    int offset =
        offsets[slot] != UNSTEADY
            ? offsets[slot]
            : rules
                .getOffset(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC))
                .getTotalSeconds();
    return localMicros - offset * MICROS_A_SECOND;
  }

  private int steadyOffsetOf(long span) {
    Instant start = Instant.ofEpochSecond((span << SPAN_BITS) - MARGIN_SECONDS);
    ZoneOffsetTransition next = rules.nextTransition(start);
    return next == null || next.toEpochSecond() > ((span + 1) << SPAN_BITS) + MARGIN_SECONDS
        ? rules.getOffset(start).getTotalSeconds()
        : UNSTEADY;
  }
}

package dev.weir.engine.catalyst.stream;

import java.time.Instant;
import java.util.Optional;

/**
 * How a stream stands after its latest batch.
 *
 * @param stateKeys the groups that all its operators hold
 * @param lateRows those dropped since this run started
 */
public record StreamStatus(
    double rowsPerSecond, Optional<Instant> watermark, long stateKeys, long lateRows) {}

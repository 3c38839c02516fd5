package dev.weir.engine.runtime.python;

import java.io.Serializable;
import java.time.Duration;

/**
 * What a worker runs.
 *
 * @param timeout the longest that any one request may take
 * @param setup the first request, which holds the source or the model
 */
public record Program(String interpreter, Duration timeout, Message setup)
    implements Serializable {}

package dev.weir.server.config;

import java.time.Duration;

/**
 * How much the server takes on.
 *
 * @param resultRows of a reply that is sent in one piece, as are {@code resultBytes}
 * @param idleSession after which a session that runs nothing is freed
 */
public record Limits(
    int requestBytes,
    int resultRows,
    int resultBytes,
    int running,
    int runningPerUser,
    int queued,
    int queuedPerUser,
    int streamsPerUser,
    int sessions,
    Duration idleSession) {}

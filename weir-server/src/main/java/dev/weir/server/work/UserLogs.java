package dev.weir.server.work;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.EvictingQueue;
import dev.weir.engine.core.Host;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** Each user's latest messages, in the lines that Byzer Notebook picks its own from. */
public final class UserLogs {
  private static final int MOST_LINES = 2000;
  private static final int LONGEST_LINE = 1000;
  private static final int IN_TAIL = 100;

  private static final class Log {
    final Queue<String> lines = EvictingQueue.create(MOST_LINES);
    long written;
  }

  private final LoadingCache<String, Log> byOwner =
      CacheBuilder.newBuilder()
          .expireAfterAccess(Duration.ofDays(1))
          .build(CacheLoader.from(() -> new Log()));

  private final Consumer<String> operator;

  public UserLogs(Consumer<String> operator) {
    this.operator = operator;
  }

  /** Tells whoever runs the server. */
  public void warn(String message) {
    operator.accept(message);
  }

  public void add(String owner, String job, String message) {
    Log log = byOwner.getUnchecked(owner);
    String start =
        "%s [owner] [%s] [groupId] [%s] __MMMMMM__ "
            .formatted(Instant.now().truncatedTo(ChronoUnit.MILLIS), owner, job);
    synchronized (log) {
      for (String line : message.lines().toList()) {
        log.lines.add(start + StringUtils.abbreviate(line, LONGEST_LINE));
        log.written++;
      }
    }
  }

  /** An offset counts lines. One beyond the end is from before a restart, and starts again. */
  Host.LogPage read(String owner, long offset) {
    Log log = byOwner.getUnchecked(owner);
    synchronized (log) {
      long from = offset < 0 || offset > log.written ? log.written - IN_TAIL : offset;
      long first = log.written - log.lines.size();
      return new Host.LogPage(
          log.written, log.lines.stream().skip(Math.max(0, from - first)).toList());
    }
  }
}

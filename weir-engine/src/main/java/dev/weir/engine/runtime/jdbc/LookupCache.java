package dev.weir.engine.runtime.jdbc;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one run of a stream has looked up in one JVM, and the keys that had none. It
 * travels as a broadcast, so each executor has its own until the run ends.
 */
public final class LookupCache implements Serializable {
  private final Duration lifetime;
  private final long mostRows;
  private transient @Nullable Map<List<?>, Cache<UnsafeRow, List<UnsafeRow>>> byShape;

  public LookupCache(Duration lifetime, long mostRows) {
    this.lifetime = lifetime;
    this.mostRows = mostRows;
  }

  public LookupCache emptyCopy() {
    return new LookupCache(lifetime, mostRows);
  }

  /** The optimizer may ask for other columns from batch to batch. */
  synchronized Cache<UnsafeRow, List<UnsafeRow>> of(List<?> shape) {
    if (byShape == null) {
      byShape = new HashMap<>();
    }
    return byShape.computeIfAbsent(
        shape,
        first ->
            CacheBuilder.newBuilder()
                .expireAfterWrite(lifetime)
                .maximumWeight(mostRows)
                .<UnsafeRow, List<UnsafeRow>>weigher((key, rows) -> Math.max(1, rows.size()))
                .build());
  }
}

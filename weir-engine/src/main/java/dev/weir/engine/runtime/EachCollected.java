package dev.weir.engine.runtime;

import java.util.function.Consumer;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Hands on whatever one of Flink's functions collects. */
public record EachCollected(Consumer<@Nullable Object> receiver)
    implements Collector<@Nullable Object> {
  @Override
  public void collect(@Nullable Object value) {
    receiver.accept(value);
  }

  @Override
  public void close() {}
}

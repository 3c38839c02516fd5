package dev.weir.engine.core;

import com.google.common.collect.ImmutableMap;

/**
 * The options with which Spark writes text without loss. By default it drops microseconds, and
 * JSON's nulls.
 */
public final class ExactOptions {
  public static final ImmutableMap<String, String> TIMES =
      ImmutableMap.of(
          "timestampFormat",
          "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat",
          "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  public static final ImmutableMap<String, String> JSON =
      ImmutableMap.<String, String>builder()
          .putAll(TIMES)
          .put("ignoreNullFields", "false")
          .buildOrThrow();

  private ExactOptions() {}
}

package dev.weir.engine.runtime;

import org.apache.spark.sql.internal.SQLConf;

/** The switch for every fast path. Without them each query gives the same answer, more slowly. */
public final class FastPaths {
  public static final String SETTING = "weir.fastPaths";

  private FastPaths() {}

  public static boolean areOn() {
    return Boolean.parseBoolean(SQLConf.get().getConfString(SETTING, "true"));
  }
}

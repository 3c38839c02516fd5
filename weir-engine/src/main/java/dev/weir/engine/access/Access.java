package dev.weir.engine.access;

import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/**
 * One thing that a statement reads, writes or runs.
 *
 * @param name the resolved path, table, command, variable, setting or function
 */
public record Access(Kind kind, String name) {
  /** What is done, and to what. */
  public enum Kind {
    READ_PATH,
    WRITE_PATH,
    /** A Kafka topic, named as {@code servers/topic}. */
    READ_TOPIC,
    WRITE_TOPIC,
    /** A table of a database, the lake or the catalog, named without any login. */
    READ_TABLE,
    WRITE_TABLE,
    /** SQL of the user's own for a database, which is named without any login. */
    RUN_IN_DATABASE,
    /** A request to a web server, named without its login and query. */
    CALL_URL,
    /** A statement for Spark SQL, whose name is its text. */
    RUN_SQL,
    RUN_CODE,
    RUN_SHELL,
    READ_ENVIRONMENT,
    CHANGE_SETTING
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
        + " '"
        + StringUtils.abbreviate(name, 80)
        + "'";
  }
}

package dev.weir.engine.access;

import org.apache.commons.lang3.StringUtils;

/**
 * One thing that a statement reads, writes or runs.
 *
 * @param name the resolved path, table, command, variable, setting or function
 */
public record Access(Kind kind, String name) {
  /** What is done, and to what. */
  public enum Kind {
    READ_PATH("read path"),
    WRITE_PATH("write path"),
    /** A Kafka topic, named as {@code kafka:servers/topic}. */
    READ_TOPIC("read topic"),
    WRITE_TOPIC("write topic"),
    /** A table of a database, the lake or the catalog, named without any login. */
    READ_TABLE("read table"),
    WRITE_TABLE("write table"),
    /** Named as {@code column of table}. It is never asked for: see {@link Authorizer#columns}. */
    READ_COLUMN("read column"),
    /** SQL of the user's own for a database, which is named without any login. */
    RUN_IN_DATABASE("run SQL in database"),
    /** A request to a web server, named without its login and query. */
    CALL_URL("call URL"),
    /** Java or Scala, or anything else whose reach Weir cannot bound. */
    RUN_CODE("run code"),
    RUN_PYTHON("run Python"),
    RUN_SHELL("run shell"),
    READ_ENVIRONMENT("read environment"),
    CHANGE_SETTING("change setting"),
    /** A variable or function with {@code scope="application"}. */
    SHARE("share");

    private final String words;

    Kind(String words) {
      this.words = words;
    }

    public boolean reads() {
      return this == READ_PATH || this == READ_TABLE || this == READ_TOPIC;
    }

    public boolean writes() {
      return this == WRITE_PATH || this == WRITE_TABLE || this == WRITE_TOPIC;
    }

    public String words() {
      return words;
    }
  }

  @Override
  public String toString() {
    String shown = StringUtils.abbreviate(name, 300);
    return kind.words
        + " '"
        + (kind == Kind.READ_COLUMN ? shown.replaceFirst(" of ", "' of '") : shown)
        + "'";
  }
}

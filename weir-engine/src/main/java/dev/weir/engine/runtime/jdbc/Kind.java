package dev.weir.engine.runtime.jdbc;

/** What a database's column holds, and the Java class in which a value is bound to it. */
public enum Kind {
  /** {@code Boolean}. */
  BOOLEAN,
  /** {@code Boolean}, in a column that could hold other small numbers too. */
  FLAG,
  /** {@code Long}. */
  WHOLE,
  /** {@code BigDecimal}. */
  DECIMAL,
  /** {@code Float}. */
  FLOAT,
  /** {@code Double}. */
  DOUBLE,
  /** {@code String}. */
  TEXT,
  /** {@code String}. */
  UUID,
  /** {@code String}. */
  TIME_OF_DAY,
  /** {@code String}, in the database's own notation for a type that Spark lacks. */
  OTHER,
  /** {@code byte[]}. */
  BYTES,
  /** {@code LocalDate}. */
  DATE,
  /** {@code LocalDateTime}. */
  WALL_TIME,
  /** {@code OffsetDateTime}. */
  INSTANT,
  /** {@code List}. */
  ARRAY
}

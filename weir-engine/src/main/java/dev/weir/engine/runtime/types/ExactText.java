package dev.weir.engine.runtime.types;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** The values that SQL's types would round, and that a state therefore stores as text. */
public enum ExactText implements ValueType {
  DECIMAL,
  SCALA_DECIMAL,
  BIG_INTEGER,
  SCALA_BIG_INTEGER,
  SQL_TIMESTAMP,
  INSTANT,
  LOCAL_DATE_TIME,
  DURATION,
  PERIOD;

  /** Returns the form in which a state keeps this atom. */
  public static ValueType inState(Atom atom) {
    if (atom == Atom.SQL_DATE || atom == Atom.UTIL_DATE) {
      return Opaque.BYTES;
    }
    return Stream.<ValueType>of(values())
        .filter(text -> text.toString().equals(atom.name()))
        .findFirst()
        .orElse(atom);
  }

  @Override
  public Optional<DataType> sqlType() {
    return Atom.STRING.sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    return new Converter(
        text -> parse(text.toString()),
        value ->
            UTF8String.fromString(
                (value instanceof Timestamp timestamp ? timestamp.toInstant() : value).toString()));
  }

  private Object parse(String text) {
    return switch (this) {
      case DECIMAL -> new BigDecimal(text);
      case SCALA_DECIMAL -> scala.math.BigDecimal.exact(text);
      case BIG_INTEGER -> new BigInteger(text);
      case SCALA_BIG_INTEGER -> scala.math.BigInt.apply(text);
      case SQL_TIMESTAMP -> Timestamp.from(Instant.parse(text));
      case INSTANT -> Instant.parse(text);
      case LOCAL_DATE_TIME -> LocalDateTime.parse(text);
      case DURATION -> Duration.parse(text);
      case PERIOD -> Period.parse(text);
    };
  }
}

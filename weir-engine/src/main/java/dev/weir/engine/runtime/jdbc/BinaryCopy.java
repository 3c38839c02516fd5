package dev.weir.engine.runtime.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.postgresql.util.ByteConverter;

/**
 * COPY's binary format, which spares both sides printing and parsing. A row is its number of
 * values, and each value its length and its type's own bytes; so it serves only the types listed
 * here.
 */
final class BinaryCopy implements Copy.Format {
  private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);
  private static final int NULL_LENGTH = -1;
  private static final short NO_MORE_ROWS = -1;
  private static final long FIRST_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long FIRST_SECOND = TimeUnit.DAYS.toSeconds(FIRST_DAY);
  private static final long MICROS_PER_SECOND = 1_000_000;

  /** The driver calls a column that counts by itself a serial. */
  private static final Map<String, Integer> INTEGER_BYTES =
      Map.of("int2", 2, "smallserial", 2, "int4", 4, "serial", 4, "int8", 8, "bigserial", 8);

  private static final Set<Kind> ONLY_AS_TEXT =
      Set.of(Kind.UUID, Kind.TIME_OF_DAY, Kind.OTHER, Kind.ARRAY);

  private final Field[] fields;
  private final int[] integerBytes;
  private ByteBuffer part = ByteBuffer.allocate(2 * Copy.PART_BYTES);

  private BinaryCopy(List<Field> fields) {
    this.fields = fields.toArray(Field[]::new);
    this.integerBytes =
        fields.stream()
            .mapToInt(field -> INTEGER_BYTES.getOrDefault(field.typeName(), 0))
            .toArray();
    // There are no flags, and no extension of the header.
    part.put(SIGNATURE).putInt(0).putInt(0);
  }

  static Optional<Copy.Format> of(Values rows) {
    return rows.targets().stream().allMatch(BinaryCopy::serves)
        ? Optional.of(new BinaryCopy(rows.targets()))
        : Optional.empty();
  }

  private static boolean serves(Field field) {
    return switch (field.kind()) {
      case WHOLE -> INTEGER_BYTES.containsKey(field.typeName());
      case BOOLEAN -> field.typeName().equals("bool");
      default -> !ONLY_AS_TEXT.contains(field.kind());
    };
  }

  @Override
  public String name() {
    return "binary";
  }

  @Override
  public void add(Values row) {
    withRoom(Short.BYTES).putShort((short) fields.length);
    for (int column = 0; column < fields.length; column++) {
      Object value = row.get(column);
      if (value == null) {
        withRoom(Integer.BYTES).putInt(NULL_LENGTH);
      } else {
        add(value, column);
      }
    }
  }

  private void add(Object value, int column) {
    switch (fields[column].kind()) {
      case BOOLEAN -> valueOf(1).put((byte) ((Boolean) value ? 1 : 0));
      case WHOLE -> addInteger((Long) value, column);
      case DECIMAL -> add(ByteConverter.numeric((BigDecimal) value));
      case FLOAT -> valueOf(Float.BYTES).putFloat((Float) value);
      case DOUBLE -> valueOf(Double.BYTES).putDouble((Double) value);
      case BYTES -> add((byte[]) value);
      case DATE ->
          valueOf(Integer.BYTES)
              .putInt(Math.toIntExact(((LocalDate) value).toEpochDay() - FIRST_DAY));
      case WALL_TIME -> addTime(((LocalDateTime) value).atOffset(ZoneOffset.UTC));
      case INSTANT -> addTime((OffsetDateTime) value);
      default -> add(((String) value).getBytes(UTF_8));
    }
  }

  private void addInteger(long number, int column) {
    int bytes = integerBytes[column];
    if (bytes == Long.BYTES) {
      valueOf(bytes).putLong(number);
    } else if (bytes == Integer.BYTES && number == (int) number) {
      valueOf(bytes).putInt((int) number);
    } else if (bytes == Short.BYTES && number == (short) number) {
      valueOf(bytes).putShort((short) number);
    } else {
      throw new DatabaseException(
          "%d is out of range for %s".formatted(number, fields[column].describe()));
    }
  }

  private void addTime(OffsetDateTime time) {
    long micros = Math.multiplyExact(time.toEpochSecond() - FIRST_SECOND, MICROS_PER_SECOND);
    valueOf(Long.BYTES).putLong(micros + time.get(ChronoField.MICRO_OF_SECOND));
  }

  private void add(byte[] bytes) {
    valueOf(bytes.length).put(bytes);
  }

  private ByteBuffer valueOf(int length) {
    return withRoom(Integer.BYTES + length).putInt(length);
  }

  private ByteBuffer withRoom(int bytes) {
    if (part.remaining() < bytes) {
      part = ByteBuffer.allocate(part.position() + bytes + Copy.PART_BYTES).put(part.flip());
    }
    return part;
  }

  @Override
  public int size() {
    return part.position();
  }

  @Override
  public void end() {
    withRoom(Short.BYTES).putShort(NO_MORE_ROWS);
  }

  @Override
  public byte[] take() {
    byte[] bytes = Arrays.copyOf(part.array(), part.position());
    part.clear();
    return bytes;
  }
}

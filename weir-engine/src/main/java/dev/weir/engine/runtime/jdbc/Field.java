package dev.weir.engine.runtime.jdbc;

import java.io.Serializable;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A column of a database.
 *
 * @param typeName the database's name for its type
 * @param type what it is read as
 * @param length the most characters that its text may have
 * @param scale the most digits that it keeps after the point, of a number or of a second
 * @param element what an array holds
 */
public record Field(
    String name,
    String typeName,
    Kind kind,
    DataType type,
    int length,
    int scale,
    @Nullable Field element)
    implements Serializable {
  static final int UNLIMITED = Integer.MAX_VALUE;
  private static final int MOST_DIGITS = 38;
  private static final int USUAL_SCALE = 18;
  private static final int DIGITS_OF_LONG = 19;

  /** What a driver says of a column. */
  record Described(
      String name, int sqlType, String typeName, int precision, int scale, boolean signed) {
    boolean isNamed(String... names) {
      return StringUtils.equalsAnyIgnoreCase(typeName, names);
    }

    Field as(Kind kind, DataType type) {
      return new Field(name, typeName, kind, type, UNLIMITED, UNLIMITED, null);
    }

    Field scaled(Kind kind, DataType type) {
      return new Field(name, typeName, kind, type, UNLIMITED, scale, null);
    }

    Field asAnyNumber() {
      return as(Kind.DECIMAL, DataTypes.createDecimalType(MOST_DIGITS, USUAL_SCALE));
    }

    /** Returns the column as JDBC's standard types describe it. */
    Field standard() {
      return switch (sqlType) {
        case Types.BOOLEAN -> as(Kind.BOOLEAN, DataTypes.BooleanType);
        case Types.BIT ->
            precision > 1
                ? as(Kind.OTHER, DataTypes.StringType)
                : as(Kind.BOOLEAN, DataTypes.BooleanType);
        case Types.TINYINT, Types.SMALLINT -> as(Kind.WHOLE, DataTypes.IntegerType);
        case Types.INTEGER -> as(Kind.WHOLE, signed ? DataTypes.IntegerType : DataTypes.LongType);
        case Types.BIGINT ->
            signed || precision < DIGITS_OF_LONG
                ? as(Kind.WHOLE, DataTypes.LongType)
                : scaled(Kind.DECIMAL, DataTypes.createDecimalType(DIGITS_OF_LONG + 1, 0));
        case Types.DECIMAL, Types.NUMERIC ->
            precision == 0 ? asAnyNumber() : scaled(Kind.DECIMAL, decimal());
        case Types.REAL -> as(Kind.FLOAT, DataTypes.FloatType);
        case Types.FLOAT, Types.DOUBLE -> as(Kind.DOUBLE, DataTypes.DoubleType);
        case Types.CHAR,
            Types.VARCHAR,
            Types.LONGVARCHAR,
            Types.NCHAR,
            Types.NVARCHAR,
            Types.LONGNVARCHAR ->
            new Field(
                name,
                typeName,
                Kind.TEXT,
                DataTypes.StringType,
                precision > 0 ? precision : UNLIMITED,
                UNLIMITED,
                null);
        case Types.CLOB, Types.NCLOB -> as(Kind.TEXT, DataTypes.StringType);
        case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
            as(Kind.BYTES, DataTypes.BinaryType);
        case Types.DATE -> as(Kind.DATE, DataTypes.DateType);
        case Types.TIME, Types.TIME_WITH_TIMEZONE -> scaled(Kind.TIME_OF_DAY, DataTypes.StringType);
        case Types.TIMESTAMP -> scaled(Kind.WALL_TIME, DataTypes.TimestampType);
        case Types.TIMESTAMP_WITH_TIMEZONE -> scaled(Kind.INSTANT, DataTypes.TimestampType);
        default -> as(Kind.OTHER, DataTypes.StringType);
      };
    }

    /** A wider column is read as far as its values fit, and one that does not is an error. */
    private DataType decimal() {
      int fraction = Math.max(scale, 0);
      int digits = Math.max(precision - Math.min(scale, 0), fraction);
      return digits <= MOST_DIGITS
          ? DataTypes.createDecimalType(digits, fraction)
          : DataTypes.createDecimalType(MOST_DIGITS, Math.min(fraction, USUAL_SCALE));
    }
  }

  public static List<Field> allOf(ResultSetMetaData columns, Dialect dialect) throws SQLException {
    List<Field> fields = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      fields.add(
          dialect.field(
              new Described(
                  columns.getColumnLabel(column),
                  columns.getColumnType(column),
                  columns.getColumnTypeName(column),
                  columns.getPrecision(column),
                  columns.getScale(column),
                  columns.isSigned(column))));
    }
    return fields;
  }

  /** Returns the same column, read as the database prints it. */
  public Field asText() {
    return new Field(name, typeName, Kind.OTHER, DataTypes.StringType, length, scale, null);
  }

  /** Returns the same column, but that a time without a zone is not given one. */
  public Field keepingWallTime() {
    if (element != null) {
      Field kept = element.keepingWallTime();
      return new Field(
          name, typeName, kind, DataTypes.createArrayType(kept.type), length, scale, kept);
    }
    return kind == Kind.WALL_TIME
        ? new Field(name, typeName, kind, DataTypes.TimestampNTZType, length, scale, null)
        : this;
  }

  /** Tells whether a number would be given a century, as by MySQL's {@code year}. */
  public boolean addsCenturyTo(long number) {
    return number > 0 && number < 100 && typeName.equalsIgnoreCase("year");
  }

  /** Returns its name and type, for messages. */
  public String describe() {
    boolean hasLength = kind == Kind.TEXT && length != UNLIMITED;
    String limit =
        hasLength
            ? " of %d characters".formatted(length)
            : scale == UNLIMITED ? "" : " with %d decimals".formatted(scale);
    return "column '%s' (%s%s)".formatted(name, typeName.toLowerCase(Locale.ROOT), limit);
  }
}

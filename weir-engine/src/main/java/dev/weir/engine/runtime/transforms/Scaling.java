package dev.weir.engine.runtime.transforms;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rescales numbers, column by column or, for the 1-norm, row by row. */
public record Scaling(
    Method method, List<String> columns, List<Spread> spreads, double low, double high)
    implements Learned {
  /** How a value is rescaled. Where the result is not defined, it is null. */
  public enum Method {
    LOG2,
    LOGN,
    LOG10,
    SQRT,
    ABS,
    MIN_MAX,
    STANDARD,
    P_NORM
  }

  /** Values outside the fences are outliers, and give way to the median. */
  public record Fences(double lower, double upper, double median) implements Serializable {}

  /**
   * How one column's values lay in training.
   *
   * @param origin their least or their mean, as the method needs
   * @param unit their range or their deviation
   */
  public record Spread(@Nullable Fences fences, double origin, double unit)
      implements Serializable {}

  public @Nullable Double[] apply(@Nullable Double[] values) {
    requireEach(values);
    @Nullable Double[] scaled = new Double[values.length];
    Arrays.setAll(scaled, index -> scale(values[index], spreads.get(index)));
    return method == Method.P_NORM ? toUnitLength(scaled) : scaled;
  }

  private @Nullable Double scale(@Nullable Double given, Spread spread) {
    if (given == null) {
      return null;
    }
    Fences fences = spread.fences();
    double value =
        fences != null && (given < fences.lower() || given > fences.upper())
            ? fences.median()
            : given;
    // StrictMath, so that every machine gives what training gave.
    return switch (method) {
      case LOG2 -> value <= 0 ? null : StrictMath.log(value) / StrictMath.log(2);
      case LOGN -> value <= -1 ? null : StrictMath.log1p(value);
      case LOG10 -> value <= 0 ? null : StrictMath.log10(value);
      case SQRT -> value < 0 ? null : Math.sqrt(value);
      case ABS -> Math.abs(value);
      case MIN_MAX -> low + (high - low) * units(value, spread, 0.5);
      case STANDARD -> units(value, spread, 0);
      case P_NORM -> value;
    };
  }

  private static double units(double value, Spread spread, double ifConstant) {
    return spread.unit() == 0 && !Double.isNaN(value)
        ? ifConstant
        : (value - spread.origin()) / spread.unit();
  }

  /** A row with a null has no length. */
  private static @Nullable Double[] toUnitLength(@Nullable Double[] row) {
    double length = 0;
    for (Double value : row) {
      if (value == null) {
        return new Double[row.length];
      }
      length += Math.abs(value);
    }
    for (int index = 0; index < row.length && length != 0; index++) {
      row[index] = requireNonNull(row[index]) / length;
    }
    return row;
  }
}

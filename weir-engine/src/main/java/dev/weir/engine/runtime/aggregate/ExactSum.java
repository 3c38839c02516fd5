package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.Rows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Counts and adds whole numbers in 128 bits. It can take any of them back, and adds decimals, as
 * their unscaled values, without making an object.
 */
public record ExactSum(String name, Result result, DataType resultType) implements Aggregation {
  private static final int COUNT = 0;
  private static final int LOW = 1;
  private static final int HIGH = 2;

  /** What is asked for. */
  public enum Result {
    COUNT,
    SUM,
    AVERAGE
  }

  @Override
  public List<DataType> cells() {
    return Rows.typesOf(storedType());
  }

  @Override
  public StructType storedType() {
    return new StructType()
        .add("count", DataTypes.LongType)
        .add("low", DataTypes.LongType)
        .add("high", DataTypes.LongType);
  }

  @Override
  public boolean canRetract() {
    return true;
  }

  /** Generated code calls this. */
  public static void add(StateRow state, long value) {
    add(state, 1, value, value >> (Long.SIZE - 1));
  }

  private static void add(StateRow state, long count, long low, long high) {
    long sum = state.getLong(LOW) + low;
    state.setLong(COUNT, state.getLong(COUNT) + count);
    state.setLong(LOW, sum);
    state.setLong(HIGH, state.getLong(HIGH) + high + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0));
  }

  private @Nullable Object resultOf(long count, long low, long high) {
    if (result == Result.COUNT) {
      return count;
    }
    if (count == 0) {
      return null;
    }
    boolean fitsLong = high == low >> (Long.SIZE - 1);
    if (result == Result.AVERAGE) {
      return (fitsLong ? (double) low : wide(low, high).doubleValue()) / (double) count;
    }
    if (resultType instanceof DecimalType decimal) {
      return fitsLong
          ? Decimal.apply(low, decimal.precision(), decimal.scale())
          : Decimal.apply(
              new BigDecimal(wide(low, high), decimal.scale()),
              decimal.precision(),
              decimal.scale());
    }
    if (!fitsLong) {
      throw new ArithmeticException(
          "the sum " + wide(low, high) + " is too large for a bigint; cast its values to decimal");
    }
    return low;
  }

  private static BigInteger wide(long low, long high) {
    return new BigInteger(ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
  }

  @Override
  public Accumulator open(int argument) {
    return new Accumulator() {
      @Override
      public void create(StateRow state) {
        state.setLong(COUNT, 0);
        state.setLong(LOW, 0);
        state.setLong(HIGH, 0);
      }

      @Override
      public void add(StateRow state, InternalRow input) {
        if (!input.isNullAt(argument)) {
          ExactSum.add(state, input.getLong(argument));
        }
      }

      @Override
      public void retract(StateRow state, InternalRow input) {
        if (!input.isNullAt(argument)) {
          long value = input.getLong(argument);
          ExactSum.add(state, -1, -value, value > 0 ? -1 : 0);
        }
      }

      @Override
      public void merge(StateRow state, InternalRow stored) {
        ExactSum.add(state, stored.getLong(COUNT), stored.getLong(LOW), stored.getLong(HIGH));
      }

      @Override
      public InternalRow store(StateRow state) {
        return state;
      }

      @Override
      public void restore(StateRow state, InternalRow stored) {
        create(state);
        merge(state, stored);
      }

      @Override
      public @Nullable Object result(StateRow state) {
        return resultOf(state.getLong(COUNT), state.getLong(LOW), state.getLong(HIGH));
      }
    };
  }
}

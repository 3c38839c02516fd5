package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.Rows;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The sums, counts and extremes that users' aggregates were lifted to, as one aggregate whose
 * result is a struct. Run apart, each would cost a loop and a state of its own, and be slower than
 * the code that they came from. No minimum or maximum is ever given a NaN.
 */
public record Totals(List<Total> totals, List<DataType> argumentTypes) implements Aggregation {
  /** One word holds the null bits of them all. */
  public static final int MOST = Long.SIZE;

  /** A built-in. Its name in lower case is that of its methods here. */
  public enum Kind {
    COUNT,
    SUM,
    MIN,
    MAX
  }

  /** One built-in, of the argument with this index. It is held as a double, or else as a long. */
  public record Total(Kind kind, int argument, boolean floating) implements Serializable {}

  @Override
  public String name() {
    return totals.stream()
        .map(total -> total.kind.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(" & "));
  }

  @Override
  public List<DataType> cells() {
    return totals.stream()
        .map(total -> total.floating ? DataTypes.DoubleType : DataTypes.LongType)
        .toList();
  }

  @Override
  public StructType storedType() {
    return Rows.structOf(cells()).asNullable();
  }

  @Override
  public DataType resultType() {
    return storedType();
  }

  @Override
  public Accumulator open(int firstArgument) {
    return new Instance(this, firstArgument);
  }

  public static void count(StateRow state, int cell) {
    state.words()[state.firstNumber() + cell]++;
  }

  public static void sum(StateRow state, int cell, long value) {
    state.words()[used(state, cell)] += value;
  }

  public static void sum(StateRow state, int cell, double value) {
    long[] words = state.words();
    int index = used(state, cell);
    words[index] = Double.doubleToRawLongBits(Double.longBitsToDouble(words[index]) + value);
  }

  public static void min(StateRow state, int cell, long value) {
    int index = used(state, cell);
    state.words()[index] = Math.min(state.words()[index], value);
  }

  public static void max(StateRow state, int cell, long value) {
    int index = used(state, cell);
    state.words()[index] = Math.max(state.words()[index], value);
  }

  public static void min(StateRow state, int cell, double value) {
    int index = used(state, cell);
    if (value < Double.longBitsToDouble(state.words()[index])) {
      state.words()[index] = Double.doubleToRawLongBits(value);
    }
  }

  public static void max(StateRow state, int cell, double value) {
    int index = used(state, cell);
    if (value > Double.longBitsToDouble(state.words()[index])) {
      state.words()[index] = Double.doubleToRawLongBits(value);
    }
  }

  /** Notes that a cell is no longer null, and returns the index of its word. */
  private static int used(StateRow state, int cell) {
    state.words()[state.firstNumber() - 1] &= ~(1L << cell);
    return state.firstNumber() + cell;
  }

  private static final class Instance implements Accumulator {
    private final Total[] totals;
    private final List<DataType> argumentTypes;
    private final int firstArgument;

    /** The null bits, and then for each cell a number that its first value is sure to replace. */
    private final long[] empty;

    Instance(Totals all, int firstArgument) {
      this.totals = all.totals.toArray(Total[]::new);
      this.argumentTypes = all.argumentTypes;
      this.firstArgument = firstArgument;
      this.empty = new long[1 + totals.length];
      for (int cell = 0; cell < totals.length; cell++) {
        boolean floating = totals[cell].floating;
        empty[0] |= totals[cell].kind == Kind.COUNT ? 0 : 1L << cell;
        empty[1 + cell] =
            switch (totals[cell].kind) {
              case COUNT, SUM -> 0;
              case MIN ->
                  floating ? Double.doubleToLongBits(Double.POSITIVE_INFINITY) : Long.MAX_VALUE;
              case MAX ->
                  floating ? Double.doubleToLongBits(Double.NEGATIVE_INFINITY) : Long.MIN_VALUE;
            };
      }
    }

    @Override
    public void create(StateRow state) {
      System.arraycopy(empty, 0, state.words(), state.firstNumber() - 1, empty.length);
    }

    @Override
    public void add(StateRow state, InternalRow input) {
      for (int cell = 0; cell < totals.length; cell++) {
        Total total = totals[cell];
        int ordinal = firstArgument + total.argument;
        if (input.isNullAt(ordinal)) {
          continue;
        }
        Number value =
            total.kind == Kind.COUNT
                ? 1
                : (Number) input.get(ordinal, argumentTypes.get(total.argument));
        if (total.floating) {
          takeDouble(state, cell, value.doubleValue());
        } else {
          takeLong(state, cell, value.longValue());
        }
      }
    }

    @Override
    public void merge(StateRow state, InternalRow stored) {
      for (int cell = 0; cell < totals.length; cell++) {
        if (stored.isNullAt(cell)) {
          continue;
        }
        if (totals[cell].floating) {
          takeDouble(state, cell, stored.getDouble(cell));
        } else {
          takeLong(state, cell, stored.getLong(cell));
        }
      }
    }

    private void takeLong(StateRow state, int cell, long value) {
      switch (totals[cell].kind) {
        case COUNT, SUM -> sum(state, cell, value);
        case MIN -> min(state, cell, value);
        case MAX -> max(state, cell, value);
      }
    }

    private void takeDouble(StateRow state, int cell, double value) {
      switch (totals[cell].kind) {
        case COUNT, SUM -> sum(state, cell, value);
        case MIN -> min(state, cell, value);
        case MAX -> max(state, cell, value);
      }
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
    public Object result(StateRow state) {
      return state;
    }
  }
}

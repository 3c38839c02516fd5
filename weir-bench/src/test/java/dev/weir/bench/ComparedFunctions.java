package dev.weir.bench;

import dev.weir.bench.functions.Mean;
import dev.weir.bench.functions.Tally;
import dev.weir.bench.functions.UnmergedMean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.TableAggregateFunction;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** The function classes that Flink and Weir both run. */
public final class ComparedFunctions {
  private ComparedFunctions() {}

  static Map<String, UserDefinedFunction> byName() {
    return Map.of(
        "label",
        new Label(),
        "wrap",
        new Wrap(),
        "tags_of",
        new Tags(),
        "merged_mean",
        new Mean(),
        "plain_mean",
        new UnmergedMean(),
        "retracting_mean",
        new RetractingMean(),
        "variety",
        new Variety(),
        "highest",
        new Highest(2));
  }

  public static final class Label extends ScalarFunction {
    public String eval(Integer value) {
      return "int " + value;
    }

    public String eval(Long value) {
      return "long " + value;
    }

    public String eval(Double value) {
      return "double " + value;
    }

    public String eval(String first, Integer... rest) {
      return first + Arrays.toString(rest);
    }
  }

  public static final class Wrap extends ScalarFunction {
    public String eval(
        @ArgumentHint(name = "text", type = @DataTypeHint("STRING")) String text,
        @ArgumentHint(name = "mark", type = @DataTypeHint("STRING"), isOptional = true)
            String mark) {
      return mark + text + mark;
    }
  }

  @FunctionHint(output = @DataTypeHint("ROW<tag STRING, place INT>"))
  public static final class Tags extends TableFunction<Row> {
    public void eval(String tags) {
      for (int place = 0; tags != null && place < tags.length(); place++) {
        collect(Row.of(tags.substring(place, place + 1), place));
      }
    }
  }

  public static final class RetractingMean extends Mean {
    public void retract(Tally tally, Double value) {
      tally.sum -= value;
      tally.count--;
    }
  }

  /** Counts distinct values. */
  public static final class Variety extends AggregateFunction<Integer, Variety.Seen> {
    public static final class Seen {
      public MapView<Long, Integer> times = new MapView<>();
      public int distinct;
    }

    @Override
    public Seen createAccumulator() {
      return new Seen();
    }

    public void accumulate(Seen seen, Long value) throws Exception {
      count(seen, value, 1);
    }

    public void retract(Seen seen, Long value) throws Exception {
      count(seen, value, -1);
    }

    private static void count(Seen seen, Long value, int change) throws Exception {
      if (value == null) {
        return;
      }
      int before = seen.times.contains(value) ? seen.times.get(value) : 0;
      seen.times.put(value, before + change);
      seen.distinct += Integer.signum(before + change) - Integer.signum(before);
    }

    @Override
    public Integer getValue(Seen seen) {
      return seen.distinct;
    }
  }

  /** Emits the highest values with their ranks. */
  public static final class Highest
      extends TableAggregateFunction<Tuple2<Long, Integer>, Highest.Best> {
    public static final class Best {
      public List<Long> values = new ArrayList<>();
    }

    private final int most;

    Highest(int most) {
      this.most = most;
    }

    @Override
    public Best createAccumulator() {
      return new Best();
    }

    public void accumulate(Best best, Long value) {
      best.values.add(value);
      best.values.sort(Comparator.reverseOrder());
      best.values.subList(Math.min(most, best.values.size()), best.values.size()).clear();
    }

    public void emitValue(Best best, Collector<Tuple2<Long, Integer>> out) {
      for (int rank = 1; rank <= best.values.size(); rank++) {
        out.collect(Tuple2.of(best.values.get(rank - 1), rank));
      }
    }
  }
}

package dev.weir.bench.functions;

import org.apache.flink.table.functions.AggregateFunction;

/** A mean as Flink's tutorials write it, with neither {@code merge} nor {@code retract}. */
public class UnmergedMean extends AggregateFunction<Double, Tally> {
  @Override
  public Tally createAccumulator() {
    return new Tally();
  }

  public void accumulate(Tally tally, Double value) {
    tally.add(value, 1);
  }

  @Override
  public Double getValue(Tally tally) {
    return tally.sum / tally.count;
  }
}

package dev.weir.bench.functions;

import java.io.Serializable;

/** The state of a mean. The accessors are for Spark's bean encoder. */
public final class Tally implements Serializable {
  public double sum;
  public long count;

  void add(double total, long values) {
    sum += total;
    count += values;
  }

  public double getSum() {
    return sum;
  }

  public void setSum(double sum) {
    this.sum = sum;
  }

  public long getCount() {
    return count;
  }

  public void setCount(long count) {
    this.count = count;
  }
}

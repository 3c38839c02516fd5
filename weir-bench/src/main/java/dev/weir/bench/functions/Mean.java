package dev.weir.bench.functions;

/** A mean that can be computed in two phases. */
public class Mean extends UnmergedMean {
  public void merge(Tally tally, Iterable<Tally> others) {
    for (Tally other : others) {
      tally.add(other.sum, other.count);
    }
  }
}

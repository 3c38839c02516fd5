package dev.weir.bench.functions;

import java.util.HashSet;
import java.util.Set;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.AggregateFunction;

/** Counts ids by keeping them in a set. */
public final class DistinctIds extends AggregateFunction<Long, DistinctIds.Seen> {
  /** Flink has no type for a set, and keeps a RAW one live between rows. */
  public static final class Seen {
    @DataTypeHint("RAW")
    public Set<Long> ids = new HashSet<>();
  }

  @Override
  public Seen createAccumulator() {
    return new Seen();
  }

  public void accumulate(Seen seen, Long id) {
    seen.ids.add(id);
  }

  public void merge(Seen seen, Iterable<Seen> others) {
    for (Seen other : others) {
      seen.ids.addAll(other.ids);
    }
  }

  @Override
  public Long getValue(Seen seen) {
    return (long) seen.ids.size();
  }
}

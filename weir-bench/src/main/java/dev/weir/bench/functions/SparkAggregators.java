package dev.weir.bench.functions;

import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.functions;

/** Flink's aggregates of this package as Spark's, with the same mutable states. */
public final class SparkAggregators {
  private SparkAggregators() {}

  public static org.apache.spark.sql.expressions.UserDefinedFunction like(
      Class<? extends UserDefinedFunction> flinks) {
    return flinks == DistinctIds.class
        ? functions.udaf(new Distinct(), Encoders.LONG())
        : functions.udaf(new Average(), Encoders.DOUBLE());
  }

  private static final class Average extends Aggregator<Double, Tally, Double> {
    @Override
    public Tally zero() {
      return new Tally();
    }

    @Override
    public Tally reduce(Tally tally, Double value) {
      tally.add(value, 1);
      return tally;
    }

    @Override
    public Tally merge(Tally tally, Tally other) {
      tally.add(other.sum, other.count);
      return tally;
    }

    @Override
    public Double finish(Tally tally) {
      return tally.sum / tally.count;
    }

    @Override
    public Encoder<Tally> bufferEncoder() {
      return Encoders.bean(Tally.class);
    }

    @Override
    public Encoder<Double> outputEncoder() {
      return Encoders.DOUBLE();
    }
  }

  private static final class Distinct extends Aggregator<Long, DistinctIds.Seen, Long> {
    @Override
    public DistinctIds.Seen zero() {
      return new DistinctIds.Seen();
    }

    @Override
    public DistinctIds.Seen reduce(DistinctIds.Seen seen, Long id) {
      seen.ids.add(id);
      return seen;
    }

    @Override
    public DistinctIds.Seen merge(DistinctIds.Seen seen, DistinctIds.Seen other) {
      seen.ids.addAll(other.ids);
      return seen;
    }

    @Override
    public Long finish(DistinctIds.Seen seen) {
      return (long) seen.ids.size();
    }

    @Override
    public Encoder<DistinctIds.Seen> bufferEncoder() {
      return Encoders.kryo(DistinctIds.Seen.class);
    }

    @Override
    public Encoder<Long> outputEncoder() {
      return Encoders.LONG();
    }
  }
}

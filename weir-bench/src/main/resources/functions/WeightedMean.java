import java.io.Serializable;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.MutableAggregationBuffer;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

class OnRows extends UserDefinedAggregateFunction {
  public StructType inputSchema() { return StructType.fromDDL("value double, weight bigint"); }
  public StructType bufferSchema() { return inputSchema(); }
  public DataType dataType() { return DataTypes.DoubleType; }
  public boolean deterministic() { return true; }
  public void initialize(MutableAggregationBuffer state) { state.update(0, 0.0); state.update(1, 0L); }
  public void update(MutableAggregationBuffer state, Row row) { add(state, row.getDouble(0) * row.getLong(1), row.getLong(1)); }
  public void merge(MutableAggregationBuffer state, Row other) { add(state, other.getDouble(0), other.getLong(1)); }
  public Object evaluate(Row state) { return state.getDouble(0) / state.getLong(1); }

  private static void add(MutableAggregationBuffer state, double value, long weight) {
    state.update(0, state.getDouble(0) + value);
    state.update(1, state.getLong(1) + weight);
  }
}

class Weighted implements Serializable {
  private double value;
  private long weight;

  public double getValue() { return value; }
  public void setValue(double value) { this.value = value; }
  public long getWeight() { return weight; }
  public void setWeight(long weight) { this.weight = weight; }

  Weighted add(double moreValue, long moreWeight) {
    value += moreValue;
    weight += moreWeight;
    return this;
  }
}

class Typed extends Aggregator<Weighted, Weighted, Double> {
  public Weighted zero() { return new Weighted(); }
  public Weighted reduce(Weighted state, Weighted row) { return state.add(row.getValue() * row.getWeight(), row.getWeight()); }
  public Weighted merge(Weighted state, Weighted other) { return state.add(other.getValue(), other.getWeight()); }
  public Double finish(Weighted state) { return state.getValue() / state.getWeight(); }
  public Encoder<Weighted> inputEncoder() { return bufferEncoder(); }
  public Encoder<Weighted> bufferEncoder() { return Encoders.bean(Weighted.class); }
  public Encoder<Double> outputEncoder() { return Encoders.DOUBLE(); }
}

import org.apache.spark.sql.{Encoder, Encoders, Row}
import org.apache.spark.sql.expressions._
import org.apache.spark.sql.types._

class OnRows extends UserDefinedAggregateFunction {
  def inputSchema = new StructType().add("value", DoubleType)
  def bufferSchema = new StructType().add("sum", DoubleType).add("count", LongType)
  def dataType = DoubleType
  def deterministic = true
  def initialize(state: MutableAggregationBuffer): Unit = { state(0) = 0.0; state(1) = 0L }
  def update(state: MutableAggregationBuffer, row: Row): Unit = if (!row.isNullAt(0)) {
    state(0) = state.getDouble(0) + row.getDouble(0)
    state(1) = state.getLong(1) + 1
  }
  def merge(state: MutableAggregationBuffer, other: Row): Unit = {
    state(0) = state.getDouble(0) + other.getDouble(0)
    state(1) = state.getLong(1) + other.getLong(1)
  }
  def evaluate(state: Row): Any = state.getDouble(0) / state.getLong(1)
}

// A mutable state, which is the fastest way to write an Aggregator for Spark.
case class Tally(var sum: Double, var count: Long)

class Typed extends Aggregator[Double, Tally, Double] {
  def zero = Tally(0, 0)
  def reduce(state: Tally, value: Double) = { state.sum += value; state.count += 1; state }
  def merge(state: Tally, other: Tally) = { state.sum += other.sum; state.count += other.count; state }
  def finish(state: Tally) = state.sum / state.count
  def inputEncoder: Encoder[Double] = Encoders.scalaDouble
  def bufferEncoder: Encoder[Tally] = Encoders.product[Tally]
  def outputEncoder: Encoder[Double] = Encoders.scalaDouble
}

// As Flink's tutorials write it: with no merge, so every row is shuffled.
class Unmerged extends org.apache.flink.table.functions.AggregateFunction[Double, Tally] {
  def createAccumulator() = Tally(0, 0)
  def accumulate(state: Tally, value: Double): Unit = { state.sum += value; state.count += 1 }
  def getValue(state: Tally) = state.sum / state.count
}

import org.apache.spark.sql.{Encoder, Encoders, Row}
import org.apache.spark.sql.expressions._
import org.apache.spark.sql.types._

class OnRows extends UserDefinedAggregateFunction {
  def inputSchema = new StructType().add("value", LongType)
  def bufferSchema = new StructType().add("low", LongType).add("high", LongType)
  def dataType = LongType
  def deterministic = true
  def initialize(state: MutableAggregationBuffer): Unit = { state(0) = Long.MaxValue; state(1) = Long.MinValue }
  def update(state: MutableAggregationBuffer, row: Row): Unit = widen(state, row.getLong(0), row.getLong(0))
  def merge(state: MutableAggregationBuffer, other: Row): Unit = widen(state, other.getLong(0), other.getLong(1))
  def evaluate(state: Row): Any = state.getLong(1) - state.getLong(0)

  private def widen(state: MutableAggregationBuffer, low: Long, high: Long): Unit = {
    state(0) = math.min(state.getLong(0), low)
    state(1) = math.max(state.getLong(1), high)
  }
}

// An immutable state, which is the usual way in Scala.
case class Bounds(low: Long, high: Long)

class Typed extends Aggregator[Long, Bounds, Long] {
  def zero = Bounds(Long.MaxValue, Long.MinValue)
  def reduce(state: Bounds, value: Long) = Bounds(math.min(state.low, value), math.max(state.high, value))
  def merge(state: Bounds, other: Bounds) = Bounds(math.min(state.low, other.low), math.max(state.high, other.high))
  def finish(state: Bounds) = state.high - state.low
  def inputEncoder: Encoder[Long] = Encoders.scalaLong
  def bufferEncoder: Encoder[Bounds] = Encoders.product[Bounds]
  def outputEncoder: Encoder[Long] = Encoders.scalaLong
}

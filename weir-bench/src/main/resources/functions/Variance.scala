import org.apache.spark.sql.{Encoder, Encoders, Row}
import org.apache.spark.sql.expressions._
import org.apache.spark.sql.types._

// Welford's method: each step depends on the mean so far, so it cannot be lifted.
case class Moments(count: Long, mean: Double, squares: Double) {
  def +(value: Double): Moments = {
    val next = mean + (value - mean) / (count + 1)
    Moments(count + 1, next, squares + (value - mean) * (value - next))
  }

  def ++(other: Moments): Moments = if (other.count == 0) this else {
    val gap = other.mean - mean
    val share = other.count.toDouble / (count + other.count)
    Moments(count + other.count, mean + gap * share, squares + other.squares + gap * gap * count * share)
  }
}

class OnRows extends UserDefinedAggregateFunction {
  def inputSchema = new StructType().add("value", DoubleType)
  def bufferSchema = new StructType().add("count", LongType).add("mean", DoubleType).add("squares", DoubleType)
  def dataType = DoubleType
  def deterministic = true
  def initialize(state: MutableAggregationBuffer): Unit = write(state, Moments(0, 0, 0))
  def update(state: MutableAggregationBuffer, row: Row): Unit = write(state, read(state) + row.getDouble(0))
  def merge(state: MutableAggregationBuffer, other: Row): Unit = write(state, read(state) ++ read(other))
  def evaluate(state: Row): Any = state.getDouble(2) / state.getLong(0)

  private def read(state: Row) = Moments(state.getLong(0), state.getDouble(1), state.getDouble(2))

  private def write(state: MutableAggregationBuffer, moments: Moments): Unit = {
    state(0) = moments.count
    state(1) = moments.mean
    state(2) = moments.squares
  }
}

class Typed extends Aggregator[Double, Moments, Double] {
  def zero = Moments(0, 0, 0)
  def reduce(state: Moments, value: Double) = state + value
  def merge(state: Moments, other: Moments) = state ++ other
  def finish(state: Moments) = state.squares / state.count
  def inputEncoder: Encoder[Double] = Encoders.scalaDouble
  def bufferEncoder: Encoder[Moments] = Encoders.product[Moments]
  def outputEncoder: Encoder[Double] = Encoders.scalaDouble
}

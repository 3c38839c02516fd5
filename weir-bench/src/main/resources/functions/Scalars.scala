class Polynomial extends org.apache.spark.sql.api.java.UDF1[Double, Double] {
  def call(x: Double): Double = (x * 0.5 + 3) * x - 7
}

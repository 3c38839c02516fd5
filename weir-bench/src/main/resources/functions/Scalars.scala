class Numbers {
  def polynomial(x: Double) = (x * 0.5 + 3) * x - 7
}

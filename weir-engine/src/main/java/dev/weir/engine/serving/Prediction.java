package dev.weir.engine.serving;

/**
 * Values to apply a session's functions to.
 *
 * @param select the items of a "select" with no other clause
 * @param data a JSON array of inputs
 * @param size the length of sparse vectors
 */
public record Prediction(String select, Input input, String data, int size) {
  /** What each input is. All but a row arrive as the column {@code feature}. */
  public enum Input {
    DENSE_VECTOR,
    SPARSE_VECTOR,
    STRING,
    ROW
  }
}

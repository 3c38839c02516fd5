package dev.weir.server.access;

/** A call that is turned away before its work, with an HTTP status. */
public final class Refusal extends RuntimeException {
  private final int status;

  private Refusal(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  public static Refusal badRequest(String message) {
    return new Refusal(400, message);
  }

  public static Refusal forbidden(String message) {
    return new Refusal(403, message);
  }

  public static Refusal tooLarge(String message) {
    return new Refusal(413, message);
  }

  public static Refusal tooMany(String message) {
    return new Refusal(429, message);
  }

  public int status() {
    return status;
  }
}

package dev.weir.cli;

/** The {@code weir} command as {@code spark-submit} starts it. */
public final class Submitted {
  private Submitted() {}

  public static void main(String[] arguments) {
    int status = Main.run(Terminal.ofProcess(), arguments);
    // YARN takes any exit of a driver's JVM for a failure, even one with status 0.
    if (status != 0) {
      System.exit(status);
    }
  }
}

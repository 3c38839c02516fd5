package dev.weir.cli;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** The {@code weir} command as {@code spark-submit} starts it. */
public final class Submitted {
  private Submitted() {}

  public static void main(String[] arguments) throws IOException {
    // Hadoop would go on using the local file system that spark-submit opened, and not Weir's.
    FileSystem.getLocal(new Configuration()).close();
    int status = Main.run(Terminal.ofProcess(), arguments);
    // YARN takes any exit of a driver's JVM for a failure, even one with status 0.
    if (status != 0) {
      System.exit(status);
    }
  }
}

package dev.weir.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bench.Jvm;
import dev.weir.bench.StartTimes;
import dev.weir.bench.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The server's delays, beside plain Spark's, and its health under a crowd. */
public final class ServerBenchmarks {
  private static final String SMALL_SCRIPT =
      """
      set least="3";
      select id % 10 as digit, count(*) as n from range(1000) group by 1 having digit >= ${least} order by 1 as result;
      """;

  private ServerBenchmarks() {}

  public static void run(String pattern) throws Exception {
    Predicate<String> isWanted = Pattern.compile(pattern).asPredicate();
    Path folder = Jvm.workFolder().resolve("server");
    if (isWanted.test("server: delays")) {
      try (RunningServer server = new RunningServer(folder)) {
        smallScript(server, folder);
        OneRow.compare(server, folder);
      }
    }
    if (isWanted.test("server: crowd")) {
      try (RunningServer server = new RunningServer(folder)) {
        new Crowd(server).run();
      }
    }
  }

  private static void smallScript(RunningServer server, Path folder) throws Exception {
    String script = Files.writeString(folder.resolve("small.byzer"), SMALL_SCRIPT).toString();
    Callable<String> client =
        () -> {
          Process process = RunningServer.weir("run", script, "--server", server.url()).start();
          String out = new String(process.getInputStream().readAllBytes(), UTF_8);
          if (process.waitFor() != 0 || !out.contains("(7 rows)")) {
            throw new IOException("the script gave " + out);
          }
          return "";
        };
    long remote = Timing.median(5, 9, () -> Timing.of("weir run --server", client)).millis();
    long start = StartTimes.ofSparksStart();
    System.out.printf(
        Locale.ROOT,
        "weir run --server: %,d ms; Spark's start: %,d ms; ratio %.3f%n",
        remote,
        start,
        (double) remote / start);
  }
}

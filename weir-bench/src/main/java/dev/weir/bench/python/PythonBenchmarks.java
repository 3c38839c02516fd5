package dev.weir.bench.python;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Preconditions;
import dev.weir.bench.Jvm;
import dev.weir.bench.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Measures Python functions and models beside PySpark's. Both use the python3 on the PATH. */
public final class PythonBenchmarks {
  private static final String CONTENDER = "pyspark_contender.py";
  private static final String PYSPARKS_JDK = System.getenv("WEIR_CLUSTER_JDK");

  private PythonBenchmarks() {}

  public static void run(String pattern) throws IOException, InterruptedException {
    List<PythonWorkload> workloads = PythonWorkload.matching(pattern);
    if (workloads.isEmpty()) {
      return;
    }
    Preconditions.checkState(
        PYSPARKS_JDK != null,
        "PySpark 4.1 does not run on Java 25; set WEIR_CLUSTER_JDK to a JDK 21");
    Files.createDirectories(PythonWorkload.folder());
    for (String file : List.of(CONTENDER, "work.py")) {
      Files.writeString(PythonWorkload.folder().resolve(file), PythonWorkload.resource(file));
    }
    Map<String, Timing> weir = byName(Jvm.run(List.of("-Xmx4g"), WeirPython.class, pattern));
    List<String> rows = new ArrayList<>();
    for (PythonWorkload workload : workloads) {
      rows.add(row(requireNonNull(weir.get(workload.name())), byName(pySpark(workload))));
    }
    IO.println("| Work | Weir, ms | PySpark's plain UDF, ms (/ Weir) | Arrow UDF | pandas UDF |");
    IO.println("|---|---|---|---|---|");
    rows.forEach(IO::println);
  }

  private static List<String> pySpark(PythonWorkload workload)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "JAVA_HOME=" + PYSPARKS_JDK,
                "python3",
                PythonWorkload.folder().resolve(CONTENDER).toString(),
                PythonWorkload.folder().resolve("facts").toString(),
                workload.query(),
                workload.isModel()
                    ? workload.model().resolve("model/0/model.pkl").toString()
                    : workload.function()));
    command.addAll(workload.forms());
    return Jvm.run(command);
  }

  private static Map<String, Timing> byName(List<String> lines) {
    return lines.stream().map(Timing::parse).collect(toMap(Timing::workload, timing -> timing));
  }

  private static String row(Timing ours, Map<String, Timing> theirs) {
    StringBuilder row = new StringBuilder("| %s | %d |".formatted(ours.workload(), ours.millis()));
    for (String form : PythonWorkload.FORMS) {
      Timing peer = theirs.get(form);
      if (peer != null && !peer.answer().equals(ours.answer())) {
        throw new IllegalStateException("the answers differ: " + ours + " and " + peer);
      }
      row.append(
          peer == null
              ? " not run |"
              : String.format(
                  Locale.ROOT,
                  " %d (%.2f) |",
                  peer.millis(),
                  (double) peer.millis() / ours.millis()));
    }
    return row.toString();
  }
}

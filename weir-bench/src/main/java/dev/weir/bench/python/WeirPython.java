package dev.weir.bench.python;

import dev.weir.bench.Timing;
import dev.weir.bench.WeirContender;
import java.io.IOException;

/** Weir's side. It also makes the table and the models, which PySpark then reads. */
public final class WeirPython {
  /** As for PySpark. A run is short, so the JIT compiler needs many. */
  private static final int WARM_UP_RUNS = 12;

  private static final int TIMED_RUNS = 5;

  private WeirPython() {}

  public static void main(String[] arguments) throws Exception {
    try (WeirContender weir = new WeirContender()) {
      weir.session()
          .run(
              """
              select id, pmod(xxhash64(id, 7), 100) + 1 as weight, concat('site-', pmod(xxhash64(id, 8), 1000)) as site,
                     transform(sequence(1, 6), n -> pmod(xxhash64(id, n), 10000000) / 1e7) as x
              from range(0, 1000000, 1, 4) as raw;
              select id, weight, site, x[0] as a, x[1] as b, x[2] as c, x[3] as d, x[4] as e, x[5] as f from raw as made;
              save overwrite made as parquet.`%1$s`;
              load parquet.`%1$s` as facts;
              select a, b, c, d, e, f, int(a + b * c > d + weight / 200) as label from facts where id < 20000 as sample;
              """
                  .formatted(PythonWorkload.folder().resolve("facts")));
      for (PythonWorkload workload : PythonWorkload.matching(arguments[0])) {
        weir.session().run(registration(workload));
        Timing.median(
                WARM_UP_RUNS,
                TIMED_RUNS,
                () -> Timing.of(workload.name(), () -> (long) weir.answer(workload.query())))
            .print();
      }
    }
  }

  private static String registration(PythonWorkload workload) throws IOException {
    String source = PythonWorkload.resource("work.py");
    return workload.isModel()
        ? """
        train sample as PythonModel.`%1$s` where keepVersion="false" and code='''%2$s
        model = %3$s(df)
        ''';
        register PythonModel.`%1$s` as score;
        """
            .formatted(workload.model(), source, workload.function())
        : "register ScriptUDF.`` as score where lang=\"python\" and methodName=\"%s\" and code='''%s''';"
            .formatted(workload.function(), source);
  }
}

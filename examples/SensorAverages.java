import dev.weir.engine.Engine;
import dev.weir.engine.Session;
import dev.weir.engine.Subscription;
import org.apache.flink.table.functions.AggregateFunction;

/** Keeps a running average for each sensor, and prints every change to it. */
public class SensorAverages {
  public static class Totals {
    public double sum;
    public int count;
  }

  /** An ordinary Flink aggregate, with a setting from its constructor. */
  public static class CalibratedMean extends AggregateFunction<Double, Totals> {
    private final double offset;

    public CalibratedMean(double offset) {
      this.offset = offset;
    }

    @Override
    public Totals createAccumulator() {
      return new Totals();
    }

    public void accumulate(Totals totals, double temperature) {
      totals.sum += temperature + offset;
      totals.count++;
    }

    @Override
    public Double getValue(Totals totals) {
      return totals.sum / totals.count;
    }
  }

  public static void main(String[] arguments) throws Exception {
    try (Engine engine = Engine.local();
        Session session = engine.openSession()) {
      session.register("calibrated_mean", new CalibratedMean(0.5));
      session.run(
          """
          select * from values ('attic', 20.0), ('cellar', 11.0), ('attic', 23.0) as t(sensor, temperature)
          as history;
          load replay.`history` where rowsPerBatch="1" as readings;
          select sensor, calibrated_mean(temperature) as mean from readings group by sensor as means;
          """);

      System.out.println(session.table("history").count() + " readings");
      try (Subscription changes =
          session.subscribe("means", change -> System.out.println(change.adds() + " " + change))) {
        changes.await();
      }
    }
  }
}
// expect: 3 readings
// expect: true +I[attic, 20.5]
// expect: true +I[cellar, 11.5]
// expect: false -U[attic, 20.5]
// expect: true +U[attic, 22.0]

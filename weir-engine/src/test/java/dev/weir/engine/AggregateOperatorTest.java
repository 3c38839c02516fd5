package dev.weir.engine;

import static dev.weir.engine.TestEngine.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.catalyst.lift.LiftCalls;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares user aggregates on Weir's operator, in memory and spilling, with Spark's built-ins. */
class AggregateOperatorTest {
  private static final String FUNCTIONS =
      """
      set source='''
      import org.apache.spark.sql.{Encoders, Row}
      import org.apache.spark.sql.expressions._
      import org.apache.spark.sql.types._
      class Sum extends UserDefinedAggregateFunction {
        def inputSchema = StructType.fromDDL("x bigint")
        def bufferSchema = inputSchema
        def dataType = LongType
        def deterministic = true
        def initialize(b: MutableAggregationBuffer): Unit = ()
        def update(b: MutableAggregationBuffer, r: Row): Unit = if (!r.isNullAt(0)) b(0) = r.getLong(0) + (if (b.isNullAt(0)) 0 else b.getLong(0))
        def merge(b: MutableAggregationBuffer, r: Row): Unit = update(b, r)
        def evaluate(b: Row): Any = b.get(0)
      }
      case class Seen(count: Int, odd: Boolean, low: Float, high: Short)
      class Count extends Aggregator[Long, Seen, Long] {
        def zero = Seen(0, false, 0.5f, -1)
        def reduce(s: Seen, x: Long) = merge(s, zero.copy(1, true))
        def merge(a: Seen, b: Seen) = a.copy(a.count + b.count, a.odd != b.odd)
        def finish(s: Seen) = { require(s == zero.copy(s.count, s.count % 2 == 1)); s.count }
        def bufferEncoder = Encoders.product[Seen]
        def outputEncoder = Encoders.scalaLong
      }
      class Pair extends Aggregator[Long, (Double, Long), Long] {
        def zero = (0.0, 0L)
        def reduce(s: (Double, Long), x: Long) = (s._1 + 1, s._2 + 2)
        def merge(a: (Double, Long), b: (Double, Long)) = (a._1 + b._1, a._2 + b._2)
        def finish(s: (Double, Long)) = s._2 - s._1.toLong
        def bufferEncoder = Encoders.product[(Double, Long)]
        def outputEncoder = Encoders.scalaLong
      }
      case class Items(all: Seq[String])
      class Longest extends Aggregator[String, Items, String] {
        def zero = Items(Nil)
        def reduce(s: Items, x: String) = if (x == null) s else Items(x +: s.all)
        def merge(a: Items, b: Items) = Items(a.all ++ b.all)
        def finish(s: Items) = s.all.maxOption.orNull
        def bufferEncoder = Encoders.product[Items]
        def outputEncoder = Encoders.STRING
      }
      class Bag { val items = new java.util.ArrayList[java.lang.Long] }
      class Unmerged extends org.apache.flink.table.functions.AggregateFunction[Long, Bag] {
        def createAccumulator() = new Bag
        def accumulate(bag: Bag, x: Long): Unit = bag.items.add(x)
        def getValue(bag: Bag): Long = bag.items.size
      }''';
      load script.`source` as source;
      register ScriptUDF.`source` as my_sum where className="Sum";
      register ScriptUDF.`source` as my_count where className="Count";
      register ScriptUDF.`source` as pair_count where className="Pair";
      register ScriptUDF.`source` as unmerged where className="Unmerged";
      register ScriptUDF.`source` as my_max where className="Longest";
      """;

  private static final List<String> KEYS =
      List.of(
          "int(k)",
          "k * 4294967296",
          "repeat(string(k), int(k % 7))",
          "k % 3, string(k)",
          "k / 2",
          "date_add('2000-01-01', int(k))",
          "array(k)",
          "1 + 1");
  private static final List<String> CALLS =
      List.of(
          "{sum}(x)",
          "{count}(x)",
          "{pair}(x)",
          "{max}(string(x))",
          "{sum}(distinct x)",
          "{count}(x) filter (where x % 2 = 0)",
          "min(string(x))",
          "count(*)",
          "size(collect_set(x))");

  private static final String LIFTING =
      "set spark.sql.optimizer.excludedRules='%s' where type='conf';";
  private static final String LIFTED = LIFTING.formatted("");
  private static final String CALLED = LIFTING.formatted(LiftCalls.class.getName());

  private static Session session;

  @BeforeAll
  static void register(@TempDir Path home) {
    session = TestEngine.session(home);
    rows(session, FUNCTIONS);
  }

  private static String with(String query, String sum, String count, String pair, String max) {
    return query
        .replace("{sum}", sum)
        .replace("{count}", count)
        .replace("{pair}", pair)
        .replace("{max}", max);
  }

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesWhatTheBuiltInsGive(int seed) {
    Random random = new Random(seed * 7919L);
    String calls = random.ints(3, 0, CALLS.size()).mapToObj(CALLS::get).collect(joining(", "));
    String query =
        """
        select array({sum}(x), {count}(x)) as s, string(struct(%s)) as v from (
          select nullif(pmod(xxhash64(id, %d), %d), 1) as k, nullif(pmod(hash(id), 50), 7) as x from range(0, 12000, 1, 3))
        group by %s as out
        """
            .formatted(calls, seed, random.nextBoolean() ? 20 : 5000, KEYS.get(seed % KEYS.size()));
    String settings =
        "set weir.aggregate.maxBytes=%d where type='conf'; set spark.sql.codegen.wholeStage=%b where type='conf';"
            .formatted(seed / KEYS.size() == 0 ? Long.MAX_VALUE : 60_000, seed / KEYS.size() < 2);
    List<String> expected =
        rows(session, with(query, "sum", "count", "count", "max")).stream().sorted().toList();
    assertThat(
            rows(
                    session,
                    settings
                        + (seed % 3 == 0 ? LIFTED : CALLED)
                        + with(
                            query,
                            "my_sum",
                            seed % 2 == 0 ? "my_count" : "unmerged",
                            "pair_count",
                            "my_max"))
                .stream()
                .sorted()
                .toList())
        .as(query)
        .isEqualTo(expected);
  }

  @Test
  void anAggregateWithNoMergeSpillsItsRows() {
    AtomicLong spilled = new AtomicLong();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            spilled.addAndGet(task.taskMetrics().diskBytesSpilled());
          }
        };
    SparkContext spark = org.apache.spark.SparkContext.getOrCreate();
    spark.addSparkListener(listener);
    assertThat(
            rows(
                session,
                "set weir.aggregate.maxBytes='200k' where type='conf'; select count_if(n = 4) as n from (select unmerged(id) as n from range(80000) group by id % 20000) as out"))
        .containsExactly("{\"n\":20000}");
    org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> spark.listenerBus().waitUntilEmpty());
    spark.removeSparkListener(listener);
    assertThat(spilled).hasPositiveValue();
  }

  @Test
  void builtInsStayOnTheFastPathUnlessItIsOff() {
    String explain =
        "set weir.fastPaths=%b where type='conf'; select my_sum(id), max(id) from range(9) group by id %% 2 as t; !explain t";
    assertThat(String.join("", rows(session, explain.formatted(false))))
        .doesNotContain("LiveAggregate");
    assertThat(String.join("", rows(session, CALLED + explain.formatted(true))))
        .contains("LiveAggregate partial [my_sum, max]")
        .doesNotContain("HashAggregate");
  }
}

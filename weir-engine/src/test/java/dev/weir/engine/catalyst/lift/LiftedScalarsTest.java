package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Session;
import dev.weir.engine.TestEngine;
import dev.weir.engine.catalyst.calls.ScalarCall;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.UserCodeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares what the optimizer makes of a call, interpreted and compiled, with the plain call, row
 * by row on edge values. {@code -Dlifting.seed} and {@code -Dlifting.functions} try others, and
 * more.
 */
class LiftedScalarsTest {
  private static final long SEED = Long.getLong("lifting.seed", 1);
  private static final int FUNCTIONS = Integer.getInteger("lifting.functions", 200);
  private static final int ROWS = 200;

  private static final List<Object> INTS =
      List.of(0, 1, -1, 2, 3, 32, 97, 233, 1000, 16_777_217, Integer.MAX_VALUE, Integer.MIN_VALUE);
  private static final List<Object> LONGS =
      List.of(0L, 1L, -1L, 10L, 1L << 31, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE);
  private static final List<Object> DOUBLES =
      List.of(
          0.0,
          -0.0,
          0.1,
          -2.5,
          2.0,
          3e9,
          1e16,
          -1e300,
          Double.MIN_VALUE,
          Double.NaN,
          Double.POSITIVE_INFINITY);
  private static final List<Object> FLOATS =
      List.of(0f, -0f, 0.1f, -7.5f, 1e20f, Float.NaN, Float.NEGATIVE_INFINITY);
  private static final List<Object> TEXTS =
      Stream.<Object>concat(
              Stream.of(
                      "",
                      "a",
                      "ab",
                      "Aa",
                      "BB",
                      " \tab\n",
                      "12",
                      "-2147483649",
                      "a longer text with ab",
                      "é",
                      "ß😀",
                      "\uFFFD",
                      "１２")
                  .map(UTF8String::fromString),
              Stream.of(new byte[] {'a', (byte) 0xC3}, new byte[] {(byte) 0xA9})
                  .map(UTF8String::fromBytes))
          .toList();

  private static final List<String> COLUMNS =
      List.of("i", "j", "l", "d", "e", "f", "s", "t", "n", "b");
  private static final List<String> CONSTANTS =
      List.of("3", "0", "-1L", "0D", "2.5D", "0F", "'ab'", "'é'", "null", "true");
  private static final List<String> COMPUTED =
      List.of("i + 1", "l", "l * 2", "d + e", "d * e", "i", "upper(s)", "s || t", "j", "i > 0");

  private static final List<String> SCALA =
      List.of(
          "math.max(i, j) + (i min 3) + l.toInt.abs",
          "i match { case 0 => \"none\"; case 1 | 2 => s\"few $d\"; case x if x < 0 => s; case _ => t + n }",
          "s match { case \"a\" => 1; case \"Aa\" | \"BB\" => 2; case _ => 3 }",
          "s == t || s != \"é\" && n == i",
          "{ require(l >= 0, s\"negative: $l\"); l / j }",
          "Option(s).map(_.length).getOrElse(-1)",
          "if (b) Some(d.round) else None",
          "n + 1",
          "s.toInt + t.take(1).length",
          "s.nonEmpty && s.head == 'a'",
          "{ val (low, high) = if (d < e) (d, e) else (e, d); high - low }",
          "{ var x = d; if (x.isNaN) x = 0; x * rate + math.Pi }",
          "(i: Any) == (j: Any)",
          "s.stripPrefix(\"a\").toUpperCase");

  private static Session session;
  private static List<InternalRow> rows;

  @BeforeAll
  static void start(@TempDir Path home) {
    session = TestEngine.session(home);
    session.run(
        """
        select 0 as i, 0 as j, 0L as l, 0D as d, 0D as e, 0F as f, '' as s, '' as t, 0 as n, true as b as one;
        save overwrite one as parquet.`edges`;
        load parquet.`edges` as edges;
        """);
    Random random = new Random(SEED);
    List<List<Object>> values =
        List.of(
            INTS, INTS, LONGS, DOUBLES, DOUBLES, FLOATS, TEXTS, TEXTS, INTS, List.of(true, false));
    rows = new ArrayList<>();
    while (rows.size() < ROWS) {
      Object[] row = new Object[values.size()];
      for (int column = 0; column < row.length; column++) {
        boolean isNull = random.nextInt("stn".contains(COLUMNS.get(column)) ? 8 : 80) == 0;
        row[column] =
            isNull ? null : values.get(column).get(random.nextInt(values.get(column).size()));
      }
      rows.add(new GenericInternalRow(row));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    session.close();
  }

  @Test
  void randomJavaGivesWhatItsCallGives() {
    RandomFunctions functions = new RandomFunctions(SEED);
    Random random = new Random(SEED);
    int lifted = 0;
    // Each registration reads its class, so a few classes are quicker than one.
    for (int batch = 0; batch < FUNCTIONS / 50; batch++) {
      List<String> methods =
          IntStream.range(0, 50).mapToObj(index -> functions.method("f" + index)).toList();
      String source =
          "public class UDF {\n" + RandomFunctions.HELPERS + String.join("\n", methods) + "}";
      for (int index = 0; index < methods.size(); index++) {
        register("java", source, "f" + index);
        lifted += compare(methods.get(index), arguments(random), random.nextInt(4) == 0) ? 1 : 0;
      }
    }
    assertThat(lifted).isGreaterThan(FUNCTIONS * 2 / 3);
  }

  @Test
  void scalasIdiomsAreLiftedAndGiveWhatTheirCallsGive() {
    String parameters =
        "i: Int, j: Int, l: Long, d: Double, e: Double, f: Float, s: String, t: String, n: Integer, b: Boolean";
    String source =
        IntStream.range(0, SCALA.size())
            .mapToObj(index -> "def f%d(%s) = %s".formatted(index, parameters, SCALA.get(index)))
            .collect(Collectors.joining("\n", "val rate = 0.25\n", ""));
    List<String> called = new ArrayList<>();
    for (int index = 0; index < SCALA.size(); index++) {
      register("scala", source, "f" + index);
      if (!compare(SCALA.get(index), String.join(", ", COLUMNS), false)) {
        called.add(
            SCALA.get(index)
                + TestEngine.rows(session, "!explain result;").stream()
                    .filter(row -> row.contains("lifted"))
                    .toList());
      }
    }
    assertThat(called).isEmpty();
  }

  @Test
  void aTurkishLocaleChangesCaseItsOwnWay() {
    register(
        "java",
        "public class UDF { public String apply(String s) { return (s + \"i\").toUpperCase(); } }",
        "apply");
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr"));
    try {
      assertThat(compare("toUpperCase", "s", false)).isTrue();
    } finally {
      Locale.setDefault(before);
    }
  }

  private static void register(String language, String source, String method) {
    session.run(
        "register ScriptUDF.`` as fn where lang='%s' and methodName='%s' and code='''%s''';"
            .formatted(language, method, source));
  }

  private static String arguments(Random random) {
    List<String> unusual = random.nextInt(4) == 0 ? COMPUTED : CONSTANTS;
    return IntStream.range(0, COLUMNS.size())
        .mapToObj(index -> (random.nextInt(8) == 0 ? unusual : COLUMNS).get(index))
        .collect(Collectors.joining(", "));
  }

  /** Returns whether it was lifted. The optimizer must not mix it up with the SQL around it. */
  private static boolean compare(String source, String arguments, boolean surrounded) {
    String call = "fn(" + arguments + ")";
    String description = source + " as " + call;
    String value =
        !surrounded || source.matches("public (boolean|String).*") ? call : call + " + 1";
    session.run("select %s as value from edges as result;".formatted(value));
    Dataset<Row> table = session.table("result");
    return ((org.apache.spark.sql.classic.SparkSession) table.sparkSession())
        .artifactManager()
        .withResources(() -> {
          QueryExecution query = table.queryExecution();
          Project written = (Project) query.analyzed().find(node -> node instanceof Project).get();
          Project optimized = (Project) query.optimizedPlan();
          List<Attribute> columns = list(optimized.child().output());
          Expression plain =
              bound((Expression) written.projectList().head(), list(written.child().output()));
          List<String> expected = outcomes(plain::eval);
          Expression lifted = bound((Expression) optimized.projectList().head(), columns);
          MutableProjection compiled = MutableProjection.create(seq(List.of(lifted)));
          requireSame(description, lifted, outcomes(lifted::eval), expected);
          requireSame(
              description,
              lifted,
              outcomes(row -> compiled.apply(row).get(0, lifted.dataType())),
              expected);
          if (plain.dataType().equals(DataTypes.BooleanType)) {
            compareFilter(description, table.where("value"), expected, "true");
            compareFilter(description, table.where("not value"), expected, "false");
          }
          return !lifted.exists(part ->
              part instanceof ScalarCall left && left.standing() != ScalarCall.Standing.FALLBACK);
        });
  }

  private static void compareFilter(
      String description, Dataset<Row> table, List<String> values, String kept) {
    LogicalPlan plan = table.queryExecution().optimizedPlan();
    Expression condition =
        Scala.optional(plan.find(node -> node instanceof Filter))
            .map(node -> bound(((Filter) node).condition(), list(node.output())))
            .orElse(plan instanceof LocalRelation ? Literal.FalseLiteral() : Literal.TrueLiteral());
    requireSame(
        description,
        condition,
        outcomes(row -> Objects.equals(condition.eval(row), true)),
        values.stream()
            .map(value ->
                value.matches("true|false|null") ? String.valueOf(value.equals(kept)) : value)
            .toList());
  }

  private static void requireSame(
      String description, Expression lifted, List<String> actual, List<String> expected) {
    for (int row = 0; row < ROWS; row++) {
      assertThat(actual.get(row))
          .as("%s%nlifted to %s%non %s", description, lifted, rows.get(row))
          .isEqualTo(expected.get(row));
    }
  }

  private static Expression bound(Expression expression, List<Attribute> columns) {
    return BindReferences.bindReference(
        expression,
        org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(seq(columns)),
        false);
  }

  private static List<String> outcomes(Function<InternalRow, Object> compute) {
    List<String> outcomes = new ArrayList<>();
    for (InternalRow row : rows) {
      try {
        Object value = compute.apply(row);
        outcomes.add(
            value instanceof UTF8String text
                ? text + HexFormat.of().formatHex(text.getBytes())
                : String.valueOf(value));
      } catch (UserCodeException thrown) {
        outcomes.add(thrown.getMessage() + " at " + thrown.line());
      } catch (ArithmeticException overflowInSql) {
        outcomes.add("overflow");
      }
    }
    return outcomes;
  }
}

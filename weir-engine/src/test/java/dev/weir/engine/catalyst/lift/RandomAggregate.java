package dev.weir.engine.catalyst.lift;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A Java aggregate of a few numbers, in one of three contracts. Its input is {@code (long x, double
 * y)}, and its result shows each number.
 *
 * @param flawed whether it has a statement that must prevent lifting
 */
record RandomAggregate(String name, String source, boolean flawed) {
  /** In a statement, {@code #} is the number, and {@code @} is the other state's. */
  private record Field(String type, String start, String add, String merge, String retract) {}

  private static final List<Field> FIELDS =
      List.of(
          new Field("long", "0L", "# += <long>;", "# += @;", "# -= <long>;"),
          new Field("long", "0L", "#++;", "# = @ + #;", "#--;"),
          new Field("long", "0L", "# = # - <long> + 3;", "# += @;", ""),
          new Field(
              "int",
              "0",
              "# += (int) <long> * 1_000_000_007;",
              "# += @;",
              "# -= (int) <long> * 1_000_000_007;"),
          new Field(
              "int",
              "0",
              "if (<boolean>) #++; else # -= 2;",
              "# += @;",
              "if (<boolean>) #--; else # += 2;"),
          new Field("double", "0.0", "# += <double>;", "# += @;", "# -= <double>;"),
          new Field(
              "long", "Long.MAX_VALUE", "# = Math.min(#, <long>);", "# = Math.min(@, #);", ""),
          new Field("long", "3L", "if (<long> >= #) # = <long>;", "# = # > @ ? # : @;", ""),
          new Field(
              "double",
              "Double.NEGATIVE_INFINITY",
              "# = Math.max(#, <double>);",
              "# = Math.max(#, @);",
              ""),
          new Field("double", "0.0", "# = Math.min(<double>, #);", "# = Math.min(#, @);", ""),
          new Field("double", "1e9", "if (<double> < #) # = <double>;", "if (@ < #) # = @;", ""),
          new Field(
              "double",
              "-0.0",
              "if (<boolean> && <double> > #) # = <double>;",
              "if (# < @) # = @;",
              ""),
          new Field("boolean", "false", "# |= <boolean>;", "# = # || @;", ""),
          new Field("boolean", "true", "# = # && <boolean>;", "# &= @;", ""),
          new Field(
              "Long",
              "null",
              "if (# == null || <long> > #) # = <long>;",
              "if (@ != null && (# == null || @ > #)) # = @;",
              ""),
          new Field(
              "Long",
              "null",
              "# = # == null ? <long> : # + <long>;",
              "if (# == null) # = @; else if (@ != null) # += @;",
              ""));

  private static final List<Field> FLAWS =
      List.of(
          new Field("long", "0L", "# = # * 31 + <long>;", "# += @;", ""),
          new Field("long", "0L", "# = <long>;", "# = @;", ""),
          new Field("long", "0L", "# = <long> - #;", "# += @;", ""),
          new Field("long", "0L", "if (# < 5) #++;", "# += @;", ""),
          new Field("long", "1L", "# += <long>;", "# += @;", ""),
          new Field("long", "0L", "# += <long>;", "# = Math.max(#, @);", ""),
          new Field("long", "0L", "# += <long>;", "# += @ + 1;", ""),
          new Field("long", "0L", "#++;", "", ""),
          new Field("long", "0L", "# = Math.max(#, <long>);", "# = Math.min(#, @);", ""),
          new Field("long", "0L", "if (x > 0) # += x; else # = Math.min(#, x);", "# += @;", ""),
          new Field("float", "0f", "# += y;", "# += @;", ""),
          new Field("double", "0.0", "if (!(y <= #)) # = y;", "if (@ > #) # = @;", ""),
          new Field("double", "0.0", "if (y >= #) # = y;", "if (@ > #) # = @;", ""),
          new Field(
              "Long",
              "null",
              "# = # == null ? 0 : # + x;",
              "if (# == null) # = @; else if (@ != null) # += @;",
              ""),
          new Field("long", "0L", "# += x;", "# += @;", "# -= x + 1;"));

  static final int KINDS_OF_FLAW = FLAWS.size();

  private static final Map<String, List<String>> VALUES =
      Map.of(
          "<long>",
              List.of("x", "(x * x)", "(x >> 1)", "(long) y", "(x > 2 ? x : 1)", "(12 / (x | 1))"),
          "<double>", List.of("y", "(y * 2)", "(-y)", "(x % 8 * y)"),
          "<boolean>",
              List.of("(x > 0)", "(y < 1)", "(x % 2 == 0 || y != y)", "(y >= 0 && x != 3)"));

  private static final String FLINK =
      """
      class NAME extends org.apache.flink.table.functions.AggregateFunction<String, NAME.State> {
        public static class State { FIELDS }
        public State createAccumulator() { return new State(); }
        public void accumulate(State s, long x, double y) { ADD }
        public String getValue(State s) { return RESULT; }
        OPTIONAL
      }
      """;
  private static final String TYPED =
      """
      class NAME extends Aggregator<Input, NAME.State, String> {
        public static class State implements java.io.Serializable { FIELDS }
        public State zero() { return new State(); }
        public State reduce(State s, Input in) { long x = in.x(); double y = in.y(); ADD return s; }
        public State merge(State s, State o) { MERGE return s; }
        public String finish(State s) { return String.join("", RESULT); }
        public Encoder<State> bufferEncoder() { return Encoders.javaSerialization(State.class); }
        public Encoder<String> outputEncoder() { return Encoders.STRING(); }
      }
      """;
  private static final String ON_ROWS =
      """
      class NAME extends UserDefinedAggregateFunction {
        static class State { FIELDS }
        static State read(Row row) { State s = new State(); READ return s; }
        static void write(State s, MutableAggregationBuffer row) { WRITE }
        public StructType inputSchema() { return StructType.fromDDL("x long, y double"); }
        public StructType bufferSchema() { return StructType.fromDDL("COLUMNS"); }
        public DataType dataType() { return DataTypes.StringType; }
        public boolean deterministic() { return true; }
        public void initialize(MutableAggregationBuffer row) { write(new State(), row); }
        public void update(MutableAggregationBuffer row, Row in) {
          if (in.isNullAt(0) || in.isNullAt(1)) return;
          State s = read(row); long x = in.getLong(0); double y = in.getDouble(1); ADD write(s, row);
        }
        public void merge(MutableAggregationBuffer row, Row other) { State s = read(row), o = read(other); MERGE write(s, row); }
        public Object evaluate(Row row) { State s = read(row); return RESULT; }
      }
      """;
  static final String PREAMBLE =
      """
      import org.apache.spark.sql.*;
      import org.apache.spark.sql.expressions.*;
      import org.apache.spark.sql.types.*;
      record Input(long x, double y) {}
      """;

  /** The first few have each flaw in turn. */
  static RandomAggregate of(int number, Random random) {
    boolean flawed = number < KINDS_OF_FLAW;
    List<Field> fields = new ArrayList<>();
    fields.add(filled(flawed ? FLAWS.get(number) : FIELDS.get(number % FIELDS.size()), random));
    boolean retracts = !fields.get(0).retract.isEmpty();
    Field second = FIELDS.get(random.nextInt(FIELDS.size()));
    if (!retracts || !second.retract.isEmpty()) {
      fields.add(filled(second, random));
    }
    String optional =
        (flawed || random.nextBoolean()
                ? "public void merge(State s, Iterable<State> all) { for (State o : all) { MERGE } }"
                : "")
            + (retracts ? "public void retract(State s, long x, double y) { RETRACT }" : "");
    String name = "Agg" + number;
    String source =
        (flawed && retracts ? FLINK : List.of(FLINK, TYPED, ON_ROWS).get(random.nextInt(3)))
            .replace("OPTIONAL", optional)
            .replace("NAME", name)
            .replace(
                "FIELDS",
                each(fields, field -> "public %s f$ = %s;".formatted(field.type, field.start)))
            .replace("ADD", each(fields, Field::add))
            .replace("MERGE", each(fields, Field::merge))
            .replace("RETRACT", each(fields, Field::retract))
            .replace("RESULT", "\"\"" + each(fields, field -> " + # + ' '"))
            .replace("READ", each(fields, field -> "# = row.getAs($);"))
            .replace("WRITE", each(fields, field -> "row.update($, #);"))
            .replace("COLUMNS", each(fields, field -> ", f$ " + field.type).substring(1));
    return new RandomAggregate(name, source, flawed);
  }

  private static Field filled(Field field, Random random) {
    String add = field.add;
    String retract = field.retract;
    for (String hole : new TreeSet<>(VALUES.keySet())) {
      String value = VALUES.get(hole).get(random.nextInt(VALUES.get(hole).size()));
      add = add.replace(hole, value);
      retract = retract.replace(hole, value);
    }
    String guard =
        List.of("%s", "%s", "if (x != 2) { %s }", "if (y > -1 || x < 0) { %s }")
            .get(random.nextInt(4));
    return new Field(
        field.type,
        field.start,
        guard.formatted(add),
        field.merge,
        retract.isEmpty() ? "" : guard.formatted(retract));
  }

  private static String each(List<Field> fields, Function<Field, String> text) {
    return IntStream.range(0, fields.size())
        .mapToObj(index ->
            text.apply(fields.get(index))
                .replace("#", "s.f$")
                .replace("@", "o.f$")
                .replace("$", "" + index))
        .collect(Collectors.joining());
  }
}

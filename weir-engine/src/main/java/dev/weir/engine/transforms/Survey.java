package dev.weir.engine.transforms;

import static java.util.Objects.requireNonNull;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Measures several columns of a table in one pass. */
record Survey(Dataset<Row> table, Rendered name, List<String> columns) {
  /** Returns, for each column, the numbers of an aggregate that gives an array. */
  List<double[]> of(IntFunction<Column> aggregate) {
    Row found =
        table
            .select(IntStream.range(0, columns.size()).mapToObj(aggregate).toArray(Column[]::new))
            .head();
    List<double[]> all = new ArrayList<>();
    for (String column : columns) {
      List<@Nullable Double> numbers =
          found.isNullAt(all.size()) ? null : found.getList(all.size());
      if (numbers == null || numbers.stream().anyMatch(Objects::isNull)) {
        throw new ScriptException(
            name.position(),
            table.isEmpty()
                ? "the table '%s' has no rows".formatted(name)
                : "the column '%s' has no value in any row".formatted(column));
      }
      double[] values = numbers.stream().mapToDouble(number -> requireNonNull(number)).toArray();
      if (!DoubleStream.of(values).allMatch(Double::isFinite)) {
        throw new ScriptException(
            name.position(), "the column '%s' holds an infinity".formatted(column));
      }
      all.add(values);
    }
    return all;
  }
}

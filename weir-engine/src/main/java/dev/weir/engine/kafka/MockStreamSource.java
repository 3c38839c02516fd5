package dev.weir.engine.kafka;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.when;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import dev.weir.engine.catalyst.stream.MockTopic;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** {@code load mockStream}: stands in for a Kafka topic, with no broker. */
public final class MockStreamSource implements DataSource {
  private static final Option<MockTopic.Steps> STEPS =
      Option.parsed(
          "stepSizeRange",
          "The fewest and the most offsets in a batch; 0-3 by default.",
          "a range that ends above zero, such as 0-3",
          MockStreamSource::steps);

  @Override
  public String name() {
    return "mockStream";
  }

  @Override
  public String description() {
    return "The table that the path names, which has Kafka's columns, as a stream in order of offset.";
  }

  @Override
  public OptionSet options() {
    return ValueOptions.ALL.and(STEPS);
  }

  @Override
  public Step load(Invocation invocation) {
    Rendered table = invocation.path();
    MockTopic.Steps steps = invocation.options().find(STEPS).orElse(new MockTopic.Steps(0, 3));
    return ValueOptions.apply(
        Step.of(
            workspace -> Optional.of(MockTopic.of(records(workspace.table(table), table), steps))),
        invocation);
  }

  private static MockTopic.Steps steps(String range) {
    List<Integer> ends =
        Splitter.on('-').trimResults().splitToStream(range).map(Integer::parseInt).toList();
    Preconditions.checkArgument(ends.size() == 2 && ends.get(1) >= Math.max(1, ends.get(0)));
    return new MockTopic.Steps(ends.get(0), ends.get(1));
  }

  private static Dataset<Row> records(Dataset<Row> table, Rendered name) {
    if (table.isStreaming()) {
      throw new ScriptException(name.position(), "the table '" + name + "' is a stream already");
    }
    if (find(table, "value").isEmpty() || find(table, "offset").isEmpty()) {
      throw new ScriptException(
          name.position(), "the table '" + name + "' needs the columns value and offset");
    }
    Column offset = col("offset").cast("bigint");
    Column noOffset = raise_error(lit("each row of '" + name + "' needs an offset of 0 or more"));
    return table.select(
        bytes(table, "key"),
        bytes(table, "value"),
        column(table, "topic", "string", lit(name.text())),
        column(table, "partition", "int", lit(0)),
        when(offset.geq(0), offset).otherwise(noOffset).as("offset"),
        column(table, "timestamp", "timestamp", lit(null)),
        column(table, "timestampType", "int", lit(0)));
  }

  /** An object written as a value in JSON data was loaded as a struct. */
  private static Column bytes(Dataset<Row> table, String name) {
    return find(table, name)
        .map(field -> field.dataType() instanceof StructType ? to_json(col(name)) : col(name))
        .orElse(lit(null))
        .cast("string")
        .cast("binary")
        .as(name);
  }

  private static Column column(Dataset<Row> table, String name, String type, Column otherwise) {
    Column given = find(table, name).isPresent() ? col(name) : lit(null);
    return coalesce(given.cast(type), otherwise.cast(type)).as(name);
  }

  private static Optional<StructField> find(Dataset<Row> table, String name) {
    return Stream.of(table.schema().fields())
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst();
  }
}

package dev.weir.engine.catalyst.kafka;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.Expressions;
import dev.weir.engine.runtime.kafka.ValueFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.immutable.Seq;

/** What Weir changes in a plan that reads Kafka. */
public final class KafkaPlans {
  private static final String STARTING_OFFSETS = "startingOffsets";

  private KafkaPlans() {}

  /** Returns the fields of each record's value, then the named columns as one struct. */
  public static Dataset<Row> decode(
      Dataset<Row> records, ValueFormat format, String struct, List<String> inStruct) {
    LogicalPlan plan = records.queryExecution().analyzed();
    Seq<Attribute> fields = seq(list(DataTypeUtils.toAttributes(format.schema())));
    Generate decoded =
        new Generate(
            new DecodeValue(
                columns(records, DecodeValue.INPUTS), format, format.schema(), Option.empty()),
            seq(List.of()),
            false,
            Option.empty(),
            fields,
            plan);
    List<NamedExpression> output = new ArrayList<>(list(fields));
    output.add(
        Expressions.alias(
            CreateStruct.apply(columns(records, inStruct)), struct, NamedExpression.newExprId()));
    return withPlan(records, new Project(seq(output), decoded));
  }

  private static Seq<Expression> columns(Dataset<Row> table, List<String> names) {
    Seq<Attribute> all = table.queryExecution().analyzed().output();
    return seq(names.stream().map(name -> all.apply(table.schema().fieldIndex(name))).toList());
  }

  /** Returns a stream whose topics start at their earliest offsets, unless their load says where. */
  public static Dataset<Row> fromEarliest(Dataset<Row> stream) {
    return withPlan(
        stream,
        stream
            .queryExecution()
            .analyzed()
            .transformUp(
                partial(
                    node ->
                        node instanceof StreamingRelationV2 leaf && hasNoStart(leaf)
                            ? fromEarliest(leaf)
                            : node)));
  }

  private static LogicalPlan fromEarliest(StreamingRelationV2 leaf) {
    Map<String, String> options = new HashMap<>(leaf.extraOptions().asCaseSensitiveMap());
    options.put(STARTING_OFFSETS, "earliest");
    return new StreamingRelationV2(
        leaf.source(),
        leaf.sourceName(),
        leaf.table(),
        new CaseInsensitiveStringMap(options),
        leaf.output(),
        leaf.catalog(),
        leaf.identifier(),
        leaf.v1Relation());
  }

  private static boolean hasNoStart(StreamingRelationV2 leaf) {
    return leaf.sourceName().equals("kafka")
        && Stream.of(STARTING_OFFSETS, "startingTimestamp", "startingOffsetsByTimestamp")
            .noneMatch(leaf.extraOptions()::containsKey);
  }

  private static Dataset<Row> withPlan(Dataset<Row> table, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(table.queryExecution().sparkSession(), plan);
  }
}

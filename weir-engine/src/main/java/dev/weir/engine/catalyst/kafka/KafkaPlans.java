package dev.weir.engine.catalyst.kafka;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.kafka.ValueFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.immutable.Seq;

/** What Weir changes in a plan that reads Kafka. */
public final class KafkaPlans {
  private KafkaPlans() {}

  /** Returns the fields of each record's value, then the named columns as one struct. */
  public static Dataset<Row> decode(
      Dataset<Row> records, ValueFormat format, String struct, List<String> inStruct) {
    LogicalPlan plan = records.queryExecution().analyzed();
    Seq<Attribute> fields = Datasets.columnsOf(format.schema());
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
    return Datasets.withPlan(records, new Project(seq(output), decoded));
  }

  private static Seq<Expression> columns(Dataset<Row> table, List<String> names) {
    Seq<Attribute> all = table.queryExecution().analyzed().output();
    return seq(names.stream().map(name -> all.apply(table.schema().fieldIndex(name))).toList());
  }

  /**
   * Returns a stream whose topics are read to their ends, and from their earliest offsets unless
   * their load says where to start.
   */
  public static Dataset<Row> forCatchingUp(Dataset<Row> stream) {
    return Datasets.withPlan(
        stream,
        stream
            .queryExecution()
            .analyzed()
            .transformUp(
                partial(node ->
                    node instanceof StreamingRelationV2 leaf && leaf.sourceName().equals("kafka")
                        ? forCatchingUp(leaf)
                        : node)));
  }

  private static LogicalPlan forCatchingUp(StreamingRelationV2 leaf) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(leaf.extraOptions());
    // Spark prefers a starting time to this, if there is one.
    options.putIfAbsent("startingOffsets", "earliest");
    // Spark would take a last batch that is too small for the end of the input.
    options.remove("minOffsetsPerTrigger");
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
}

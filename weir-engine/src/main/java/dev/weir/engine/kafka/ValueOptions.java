package dev.weir.engine.kafka;

import dev.weir.engine.catalyst.kafka.KafkaPlans;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Step;
import dev.weir.engine.runtime.kafka.ValueFormat;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.streams.WatermarkOptions;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** The options that turn Kafka's records, real or mock, into events with columns and a time. */
final class ValueOptions {
  private static final Option<ValueFormat.Syntax> FORMAT =
      Option.choice(
          "valueFormat", "How the values are written: json or csv.", ValueFormat.Syntax.class);
  private static final Option<StructType> SCHEMA =
      Schemas.columnsOption(
          "valueSchema", "The fields of a value, such as \"id bigint, name string\".");
  private static final Option<Boolean> KEEP_VALUE =
      Option.flag("keepValue", "Whether kafkaValue holds the value's bytes too.");
  private static final List<Option<Rendered>> FOR_PARSER =
      List.of(
          Option.text("sep", "The separator of a CSV value's fields; a comma by default."),
          Option.text("timestampFormat", "The pattern of a value's timestamps; ISO by default."),
          Option.text("dateFormat", "The pattern of a value's dates; ISO by default."),
          Option.text("timeZone", "The zone of times that state none; the session's by default."));

  static final OptionSet ALL =
      OptionSet.of(FORMAT, SCHEMA, KEEP_VALUE, WatermarkOptions.COLUMN, WatermarkOptions.DELAY)
          .and(FOR_PARSER.toArray(Option<?>[]::new));

  /** In Byzer's order. */
  private static final List<String> KAFKA_VALUE =
      List.of("key", "partition", "offset", "timestamp", "timestampType", "topic", "headers");

  private ValueOptions() {}

  static Step apply(Step records, Invocation invocation) {
    Options given = invocation.options();
    boolean decodes =
        Stream.concat(Stream.of(FORMAT, SCHEMA), FOR_PARSER.stream())
            .anyMatch(option -> given.find(option).isPresent());
    Optional<StructType> registered =
        invocation
            .renderer()
            .findVariable(variableFor(invocation.path().text()), invocation.path().position())
            .map(SCHEMA.parser());
    return WatermarkOptions.mark(
        decodes || registered.isPresent() ? decoding(records, invocation, registered) : records,
        invocation);
  }

  /** Returns the variable in which !kafkaTool leaves a topic's schema. */
  static String variableFor(String topic) {
    return "kafka.schema." + topic;
  }

  private static Step decoding(
      Step records, Invocation invocation, Optional<StructType> registered) {
    Options given = invocation.options();
    ValueFormat.Syntax syntax =
        given
            .find(FORMAT)
            .or(() -> registered.map(known -> ValueFormat.Syntax.JSON))
            .orElseGet(() -> invocation.required(FORMAT));
    StructType schema =
        given
            .find(SCHEMA)
            .or(() -> registered)
            .orElseGet(() -> invocation.required(SCHEMA))
            .asNullable();
    Map<String, String> forParser = new HashMap<>();
    FOR_PARSER.forEach(option ->
        given.find(option).ifPresent(value -> forParser.put(option.name(), value.text())));
    return records.changing(table -> {
      String zone = table.sparkSession().conf().get("spark.sql.session.timeZone");
      return KafkaPlans.decode(
          table,
          new ValueFormat(syntax, schema, ReadOptions.of(forParser, zone)),
          "kafkaValue",
          kafkaValue(table, given));
    });
  }

  private static List<String> kafkaValue(Dataset<Row> records, Options given) {
    return Stream.concat(
            KAFKA_VALUE.stream().filter(List.of(records.columns())::contains),
            given.find(KEEP_VALUE).orElse(false) ? Stream.of("value") : Stream.empty())
        .toList();
  }
}

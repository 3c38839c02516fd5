package dev.weir.engine.kafka;

import com.google.common.base.Splitter;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.streams.BatchSink;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** {@code save ... as kafka}. */
public final class KafkaSink extends BatchSink {
  private static final Option<Rendered> TOPIC =
      Option.text("topic", "The topic, if the path is empty.");
  private static final Option<Rendered> IDS =
      Option.text(
          "idCols",
          "The columns that make a record's key. A changelog then becomes upserts and tombstones.");
  private static final Option<Boolean> ALWAYS_JSON =
      Option.choice(
          "valueFormat",
          "With json, the whole row is sent even if it has a column named value.",
          Map.of("json", true));

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public String description() {
    return "Sends each row to the Kafka topic that the path names, at least once.";
  }

  @Override
  public OptionSet options() {
    return StreamOptions.ALL
        .and(Brokers.SERVERS, Brokers.PATIENCE, TOPIC, IDS, ALWAYS_JSON)
        .handingOn(List::of, Brokers.PREFIX);
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    if (!saving.partitionBy().isEmpty()) {
      throw new ScriptException(
          saving.partitionBy().get(0).position(),
          "Kafka partitions by key, so use the option idCols in place of partitionBy");
    }
    if (invocation.options().find(IDS).isPresent()
        && StreamOptions.of(invocation).mode() == OutputMode.COMPLETE) {
      throw new ScriptException(
          invocation.required(IDS).position(),
          "mode=\"complete\" would never delete a key; use mode=\"changelog\"");
    }
    return new Brokers(invocation)
        .authorizing(
            super.save(invocation, saving), Access.Kind.WRITE_TOPIC, topic(invocation).text());
  }

  @Override
  protected void checkForBatch(Invocation invocation, Saving saving) {
    if (saving.mode() == SaveMode.Overwrite || saving.mode() == SaveMode.Ignore) {
      throw new ScriptException(
          invocation.path().position(), "a topic can only be added to; use 'save append'");
    }
  }

  @Override
  protected StreamRun.BatchWriter open(
      Workspace workspace, Invocation invocation, Dataset<Row> columns) {
    Records records = records(invocation, columns);
    Rendered topic = topic(invocation);
    Brokers brokers = new Brokers(invocation);
    brokers.checkWritable(topic);
    return (rows, stream, batch) ->
        records
            .of(rows)
            .write()
            .format("kafka")
            .options(brokers.options())
            .option("topic", topic.text())
            .save();
  }

  @Override
  protected void rehearse(Workspace workspace, Invocation invocation, Dataset<Row> columns) {
    records(invocation, columns);
  }

  private static Rendered topic(Invocation invocation) {
    Rendered path = invocation.path();
    Rendered topic = invocation.options().find(TOPIC).orElse(path);
    if (!path.text().isEmpty() && !path.text().equals(topic.text())) {
      throw new ScriptException(topic.position(), "the path names another topic, '" + path + "'");
    }
    if (!topic.text().matches("[\\w.-]+")) {
      throw new ScriptException(
          topic.position(), "name one topic, in letters, digits, dots, hyphens and underscores");
    }
    return topic;
  }

  private static Records records(Invocation invocation, Dataset<Row> columns) {
    Records records =
        new Records(
            columns.schema(),
            invocation.options().find(IDS).map(ids -> idsIn(columns, ids)).orElse(List.of()),
            StreamOptions.of(invocation).mode() == OutputMode.CHANGELOG,
            invocation.options().find(ALWAYS_JSON).orElse(false));
    // Resolves the records' query before a stream's first batch does.
    records.of(columns);
    if (!records.leftOut().isEmpty()) {
      invocation
          .caller()
          .notice(
              "the column value is sent without %s; valueFormat=\"json\" sends the whole row"
                  .formatted(String.join(", ", records.leftOut())));
    }
    return records;
  }

  private static List<String> idsIn(Dataset<Row> table, Rendered list) {
    List<String> columns = List.of(table.columns());
    return Splitter.on(',')
        .trimResults()
        .splitToStream(list.text())
        .map(id ->
            columns.stream()
                .filter(id::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() ->
                    new ScriptException(
                        list.position(), Suggestions.unknownChoice("column", id, columns))))
        .toList();
  }
}

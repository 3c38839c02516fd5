package dev.weir.engine.kafka;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.try_to_timestamp;
import static org.apache.spark.sql.functions.unix_millis;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Loads Kafka topics through Spark's connector. */
public abstract class KafkaSource implements DataSource {
  private static final Option<Integer> RECORDS_PER_BATCH =
      Option.count("maxOffsetsPerTrigger", "About how many records a stream's batch takes.", 1);

  /** The connector keeps these names private. */
  private static final List<String> SPARK_OPTIONS =
      List.of(
          "startingOffsets",
          "startingTimestamp",
          "startingOffsetsByTimestamp",
          "startingOffsetsByTimestampStrategy",
          "endingOffsets",
          "endingTimestamp",
          "endingOffsetsByTimestamp",
          "failOnDataLoss",
          "includeHeaders",
          "groupIdPrefix",
          "minPartitions",
          "maxRecordsPerPartition",
          RECORDS_PER_BATCH.name(),
          "minOffsetsPerTrigger",
          "maxTriggerDelay",
          "fetchOffset.numRetries",
          "fetchOffset.retryIntervalMs",
          "kafkaConsumer.pollTimeoutMs");

  private static final OptionSet COMMON =
      ValueOptions.ALL
          .and(Brokers.SERVERS, Brokers.PATIENCE)
          .and(Subscription.OPTIONS.toArray(Option<?>[]::new))
          .handingOn(() -> SPARK_OPTIONS, Brokers.PREFIX);

  /** {@code load kafka}. */
  public static final class Plain extends KafkaSource {
    private static final Option<Boolean> STREAM =
        Option.flag("stream", "Whether to read a stream; by default, if streamName is set.");

    @Override
    public String name() {
      return "kafka";
    }

    @Override
    public String description() {
      return "The Kafka topics that the path names, as a table or as a stream.";
    }

    @Override
    public OptionSet options() {
      return COMMON.and(STREAM, RECORDS_PER_BATCH);
    }

    @Override
    Dataset<Row> read(
        Workspace workspace,
        Invocation invocation,
        Map<String, String> options,
        IntSupplier partitions) {
      boolean streams =
          invocation
              .options()
              .find(STREAM)
              .orElseGet(() -> invocation.caller().streamName().isPresent());
      if (!streams) {
        return workspace.spark().read().format("kafka").options(options).load();
      }
      // Spark refuses the other ends of a range, and would ignore this one.
      if (options.containsKey("endingTimestamp")) {
        throw new ScriptException(
            invocation.path().position(), "a stream has no end, so it takes no endingTimestamp");
      }
      return workspace.spark().readStream().format("kafka").options(options).load();
    }
  }

  /** {@code load adHocKafka}. */
  public static final class AdHoc extends KafkaSource {
    private static final Option<Integer> READERS =
        Option.count("multiplyFactor", "How many tasks read each partition.", 1);
    private static final Option<Rendered> START =
        Option.text("startingTime", "The time of the first record to read.");
    private static final Option<Rendered> END =
        Option.text("endingTime", "The time of the first record to leave out.");
    private static final Option<Rendered> TIME_FORMAT =
        Option.text("timeFormat", "The pattern of those times; yyyy-MM-dd HH:mm:ss by default.");

    @Override
    public String name() {
      return "adHocKafka";
    }

    @Override
    public String description() {
      return "A range of a Kafka topic as a table, even in a stream's script.";
    }

    @Override
    public OptionSet options() {
      return COMMON.and(READERS, START, END, TIME_FORMAT);
    }

    @Override
    Dataset<Row> read(
        Workspace workspace,
        Invocation invocation,
        Map<String, String> options,
        IntSupplier partitions) {
      Options given = invocation.options();
      String format = given.find(TIME_FORMAT).map(Rendered::text).orElse("yyyy-MM-dd HH:mm:ss");
      given
          .find(READERS)
          .map(readers -> Math.multiplyExact(readers, partitions.getAsInt()))
          .ifPresent(tasks -> options.put("minPartitions", tasks.toString()));
      given
          .find(START)
          .ifPresent(time -> options.put("startingTimestamp", millis(workspace, time, format)));
      given
          .find(END)
          .ifPresent(time -> options.put("endingTimestamp", millis(workspace, time, format)));
      // A partition with nothing so recent has no rows in the range, which is no error.
      options.putIfAbsent("startingOffsetsByTimestampStrategy", "latest");
      return workspace.spark().read().format("kafka").options(options).load();
    }

    private static String millis(Workspace workspace, Rendered time, String format) {
      Row parsed =
          workspace
              .sql()
              .oneRow("one", 1)
              .select(unix_millis(try_to_timestamp(lit(time.text()), lit(format))))
              .head();
      if (parsed.isNullAt(0)) {
        throw new ScriptException(
            time.position(), "'%s' does not fit the timeFormat %s".formatted(time, format));
      }
      return Long.toString(parsed.getLong(0));
    }
  }

  /** Returns the records, given Spark's options and the number of the topics' partitions. */
  abstract Dataset<Row> read(
      Workspace workspace,
      Invocation invocation,
      Map<String, String> options,
      IntSupplier partitions);

  @Override
  public final Step load(Invocation invocation) {
    Brokers brokers = new Brokers(invocation);
    Subscription subscription = Subscription.of(invocation);
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, String> given = invocation.options().asText();
    SPARK_OPTIONS.stream()
        .filter(given::containsKey)
        .forEach(name -> options.put(name, given.get(name)));
    options.putAll(brokers.optionsForReading());
    options.put(subscription.option(), subscription.value());
    Step step =
        Step.of(
                workspace -> {
                  List<String> topics = subscription.findAt(brokers, invocation.path().position());
                  return Optional.of(
                      read(workspace, invocation, options, () -> brokers.partitionCount(topics)));
                })
            .rehearsedBy(workspace -> Optional.of(read(workspace, invocation, options, () -> 1)));
    for (String topic : subscription.topics()) {
      step = brokers.authorizing(step, Access.Kind.READ_TOPIC, topic);
    }
    return ValueOptions.apply(step, invocation);
  }
}

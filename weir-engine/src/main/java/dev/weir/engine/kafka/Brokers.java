package dev.weir.engine.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.access.Access;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/**
 * The Kafka cluster that a statement names. It is asked about topics before Spark is, which would
 * retry for minutes and then not say what is wrong.
 */
final class Brokers {
  static final String PREFIX = "kafka.";
  static final Option<Rendered> SERVERS =
      Option.text(PREFIX + "bootstrap.servers", "The brokers, as in \"host:9092,other:9092\".");
  static final Option<Integer> PATIENCE =
      Option.count(
          PREFIX + "default.api.timeout.ms",
          "How long to wait for a broker; 5,000 for the first answer by default.",
          1);
  private static final Pattern NAMES_CLASS_OR_FILE =
      Pattern.compile(
          "class|location|provider|reporter|serializer|assignment\\.strategy|url|file|cmd");
  private static final Pattern PLAIN_LOGIN =
      Pattern.compile(
          "\\s*org\\.apache\\.kafka\\.common\\.security\\.(plain\\.Plain|scram\\.Scram)LoginModule\\s[^;]*;\\s*");
  private static final int USUAL_PATIENCE_MILLIS = 5_000;

  private final Rendered servers;
  private final int patienceMillis;
  private final Map<String, String> options = new HashMap<>();

  Brokers(Invocation invocation) {
    this.servers = invocation.required(SERVERS);
    this.patienceMillis = invocation.options().find(PATIENCE).orElse(USUAL_PATIENCE_MILLIS);
    invocation
        .options()
        .asText()
        .forEach((name, value) -> options.put(name.toLowerCase(Locale.ROOT), value));
    options.keySet().removeIf(name -> !name.startsWith(PREFIX));
  }

  Brokers(Rendered servers) {
    this.servers = servers;
    this.patienceMillis = USUAL_PATIENCE_MILLIS;
    options.put(SERVERS.name(), servers.text());
  }

  /** Returns the options for Kafka's clients, as Spark takes them. */
  Map<String, String> options() {
    return Map.copyOf(options);
  }

  /** Kafka's own default also gives the records of transactions that were aborted. */
  Map<String, String> optionsForReading() {
    Map<String, String> all = new HashMap<>(options);
    all.putIfAbsent(PREFIX + ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    return all;
  }

  /** Adds the use of a topic to a step's needs. */
  Step authorizing(Step step, Access.Kind use, String topic) {
    Step authorized = step.needing(use, "kafka:" + servers + "/" + topic);
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (option.getKey().endsWith("jaas.config")
          ? !PLAIN_LOGIN.matcher(option.getValue()).matches()
          : NAMES_CLASS_OR_FILE.matcher(option.getKey()).find()) {
        authorized = authorized.needing(Access.Kind.RUN_CODE, option.getKey());
      }
    }
    return authorized;
  }

  Set<String> topics() {
    return ask(
        admin -> await(admin.listTopics(new ListTopicsOptions().listInternal(true)).names()));
  }

  int partitionCount(Collection<String> topics) {
    return ask(admin ->
        await(admin.describeTopics(topics).allTopicNames()).values().stream()
            .mapToInt(topic -> topic.partitions().size())
            .sum());
  }

  /** Returns where the last so many records of each partition begin. */
  Map<Integer, Long> offsetsOfLast(int count, Rendered topic) {
    Set<String> known = topics();
    if (!known.contains(topic.text())) {
      throw unknownTopic(topic.text(), topic.position(), known);
    }
    List<TopicPartition> partitions =
        IntStream.range(0, partitionCount(List.of(topic.text())))
            .mapToObj(index -> new TopicPartition(topic.text(), index))
            .toList();
    return ask(admin -> {
      var first =
          await(admin.listOffsets(Maps.toMap(partitions, each -> OffsetSpec.earliest())).all());
      Map<Integer, Long> offsets = new TreeMap<>();
      await(admin.listOffsets(Maps.toMap(partitions, each -> OffsetSpec.latest())).all())
          .forEach((partition, end) ->
              offsets.put(
                  partition.partition(),
                  Math.max(requireNonNull(first.get(partition)).offset(), end.offset() - count)));
      return offsets;
    });
  }

  /** Refuses a topic that is missing, unless the broker may create it for the first record. */
  void checkWritable(Rendered topic) {
    Set<String> known = topics();
    if (!known.contains(topic.text()) && ask(this::neverCreatesTopics)) {
      throw unknownTopic(topic.text(), topic.position(), known);
    }
  }

  private boolean neverCreatesTopics(Admin admin) {
    String broker = await(admin.describeCluster().nodes()).iterator().next().idString();
    ConfigResource settings = new ConfigResource(ConfigResource.Type.BROKER, broker);
    return await(
        admin
            .describeConfigs(List.of(settings))
            .all()
            .toCompletionStage()
            .thenApply(found -> found.get(settings))
            // A user who may write need not be allowed to see the broker's settings.
            .handle((config, denied) -> {
              ConfigEntry entry = config == null ? null : config.get("auto.create.topics.enable");
              return entry != null && "false".equals(entry.value());
            })
            .toCompletableFuture());
  }

  ScriptException unknownTopic(String topic, Position place, Set<String> known) {
    return new ScriptException(
        place,
        "there is no topic '%s' at %s%s"
            .formatted(topic, servers, Suggestions.didYouMean(topic, known)));
  }

  private <T> T ask(Function<Admin, T> question) {
    Map<String, Object> settings = new HashMap<>();
    options.forEach((name, value) -> settings.put(name.substring(PREFIX.length()), value));
    // Kafka refuses a wait for one request that is longer than the wait for all.
    settings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, patienceMillis);
    Admin admin;
    try {
      admin = Admin.create(settings);
    } catch (KafkaException unusable) {
      throw failure(unusable);
    }
    try {
      return question.apply(admin);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private <T> T await(Future<T> answer) {
    try {
      return requireNonNull(
          Uninterruptibles.getUninterruptibly(answer, patienceMillis, MILLISECONDS));
    } catch (TimeoutException silent) {
      throw noAnswer();
    } catch (ExecutionException refused) {
      throw refused.getCause() instanceof org.apache.kafka.common.errors.TimeoutException
          ? noAnswer()
          : failure(refused);
    }
  }

  private ScriptException noAnswer() {
    return new ScriptException(
        servers.position(),
        "no Kafka broker answered at " + servers + " within " + patienceMillis + " ms",
        "check the address and kafka.security.protocol; " + PATIENCE.name() + " waits longer");
  }

  private ScriptException failure(Exception cause) {
    return new ScriptException(
        servers.position(),
        "cannot use Kafka at " + servers + ": " + ExceptionUtils.getRootCause(cause).getMessage());
  }
}

package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * The one Kafka broker of the test JVM: a real one, on loopback, which creates no topic unasked.
 */
final class TestBroker {
  private static final KafkaConfig CONFIG = configure();
  private static final AtomicReference<KafkaRaftServer> SERVER = new AtomicReference<>(start());
  static final String ADDRESS = CONFIG.getString("listeners").replaceAll("^PLAINTEXT://|,.*", "");

  private static final Map<String, Object> CLIENT = Map.of("bootstrap.servers", ADDRESS);

  private TestBroker() {}

  private static KafkaRaftServer start() {
    KafkaRaftServer server = new KafkaRaftServer(CONFIG, Time.SYSTEM);
    server.startup();
    return server;
  }

  /** Returns once the broker is back, with the records that it had. */
  static void restart() {
    SERVER.get().shutdown();
    SERVER.get().awaitShutdown();
    SERVER.set(start());
  }

  private static KafkaConfig configure() {
    try {
      String logs =
          Files.createTempDirectory(Path.of("target").toAbsolutePath(), "kafka").toString();
      String broker;
      String controller;
      try (ServerSocket one = loopbackSocket();
          ServerSocket other = loopbackSocket()) {
        broker = "127.0.0.1:" + one.getLocalPort();
        controller = "127.0.0.1:" + other.getLocalPort();
      }
      Properties settings = new Properties();
      settings.putAll(
          Map.of(
              "node.id", "1",
              "process.roles", "broker,controller",
              "listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller,
              "controller.listener.names", "CONTROLLER",
              "controller.quorum.voters", "1@" + controller,
              "log.dirs", logs,
              "log.cleaner.enable", "false",
              "log.index.size.max.bytes", "65536",
              "auto.create.topics.enable", "false"));
      settings.putAll(
          Map.of(
              "transaction.state.log.num.partitions", "1",
              "transaction.state.log.replication.factor", "1",
              "transaction.state.log.min.isr", "1"));
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName("CONTROLLER")
          .addDirectory(logs)
          .setMetadataLogDirectory(logs)
          .run();
      return KafkaConfig.fromProps(settings);
    } catch (Exception failure) {
      throw new IllegalStateException("the broker did not start", failure);
    }
  }

  static ServerSocket loopbackSocket() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  /** Returns once the topics can be written to. */
  static void create(int partitions, String... topics) throws Exception {
    try (Admin admin = Admin.create(CLIENT)) {
      admin
          .createTopics(
              Stream.of(topics).map(name -> new NewTopic(name, partitions, (short) 1)).toList())
          .all()
          .get();
    }
    Stream.of(topics).forEach(TestBroker::records);
  }

  static KafkaProducer<String, String> producer(Map<String, Object> settings) {
    Map<String, Object> all = new HashMap<>(CLIENT);
    all.putAll(settings);
    return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
  }

  /** Returns all that a topic holds, in order within each partition. */
  static List<ConsumerRecord<String, String>> records(String topic) {
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", ADDRESS, "fetch.max.wait.ms", "10"),
            new StringDeserializer(),
            new StringDeserializer())) {
      List<TopicPartition> partitions = List.of();
      while (partitions.isEmpty()) {
        partitions =
            consumer.partitionsFor(topic).stream()
                .map(found -> new TopicPartition(topic, found.partition()))
                .toList();
      }
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long count = consumer.endOffsets(partitions).values().stream().mapToLong(end -> end).sum();
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      while (records.size() < count) {
        consumer.poll(Duration.ofSeconds(1)).forEach(records::add);
      }
      return records;
    }
  }
}

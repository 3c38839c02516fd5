package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.access.Access;
import dev.weir.lang.errors.ScriptException;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaTest {
  private static final String COPY =
      """
      load kafka.`in,more` where kafka.bootstrap.servers="%1$s" and kafka.default.api.timeout.ms="300"
        and stream="true" and valueFormat="json" and valueSchema="id int" as feed;
      select id, count(*) as n from feed group by id as counts;
      save append counts as kafka.`out` where kafka.bootstrap.servers="%1$s"
        and mode="changelog" and idCols="%2$s" and checkpointLocation="checkpoint";
      """;

  @TempDir Path home;

  @TestFactory
  List<DynamicTest> scripts() throws Exception {
    TestBroker.create(3, "sales", "growing", "upserts");
    TestBroker.create(1, "lines", "changes", "sampled");
    return ScriptsTest.casesOf(
        Path.of("src/test/kafka/kafka.byzer"),
        home,
        "",
        "set brokers='" + TestBroker.ADDRESS + "' where scope='session';");
  }

  @TestFactory
  List<DynamicTest> mocks() throws IOException {
    return ScriptsTest.casesOf(Path.of("src/test/kafka/mock_streams.byzer"), home, "", "");
  }

  @Test
  void theRecordsOfAnAbortedTransactionAreNoRows() throws Exception {
    TestBroker.create(1, "paid");
    try (KafkaProducer<String, String> producer =
            TestBroker.producer(Map.of("transactional.id", "till"));
        Session session = TestEngine.session(home)) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("paid", "aborted")).get();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("paid", "committed")).get();
      producer.commitTransaction();
      String load = "load kafka.`paid` where kafka.bootstrap.servers='" + TestBroker.ADDRESS + "'";
      String values = " as t; select string(value) as value from t as v;";
      // The broker marks the commit a moment after it has answered.
      Waiting.until(() -> !TestEngine.rows(session, load + values).isEmpty());
      String stream =
          " and stream='true'"
              + values
              + "save append v as memory.`m` where until='end'; select * from m as v;";
      for (String script : List.of(values, stream)) {
        assertThat(TestEngine.rows(session, load + script))
            .containsExactly("{\"value\":\"committed\"}");
      }
    }
  }

  @Test
  void eachValueIsDecodedOnceAndOnlyForTheFieldsInUse() throws Exception {
    TestBroker.create(1, "planned");
    try (Session session = TestEngine.session(home)) {
      List<String> plan =
          TestEngine.rows(
              session,
              """
              load kafka.`planned` where kafka.bootstrap.servers="%s" and valueFormat="json"
                and valueSchema="a int, b int, c int, d array<int>" as events;
              select a + a as twice, explode(d) as one from events where b > a as used;
              !explain used;
              """
                  .formatted(TestBroker.ADDRESS));
      assertThat(plan)
          .filteredOn(line -> line.contains("decode_"))
          .singleElement()
          .asString()
          .contains("decode_json(a, b, d)");
    }
  }

  @Test
  void aDryRunNeedsNoBrokerAndARunSaysThatNoneAnswers() throws IOException {
    try (Session session = TestEngine.session(home);
        ServerSocket silent = TestBroker.loopbackSocket()) {
      String address = "127.0.0.1:" + silent.getLocalPort();
      session.dryRun(Request.of("test", COPY.formatted(address, "id")));
      assertThatThrownBy(() -> session.dryRun(Request.of("test", COPY.formatted(address, "di"))))
          .hasMessageContaining("unknown column 'di'");
      assertThat(TestEngine.error(session, COPY.formatted(address, "id")))
          .contains("no Kafka broker answered at " + address + " within 300 ms", "line 1");
    }
  }

  @Test
  void anAuthorizerSeesTheTopics() throws IOException {
    List<Access> asked = new ArrayList<>();
    Engine.Config config =
        new Engine.Config(
            "local",
            Map.of(),
            List.of(),
            (user, wanted) -> {
              asked.addAll(wanted);
              return wanted.stream()
                  .filter(access -> access.kind() == Access.Kind.WRITE_TOPIC)
                  .toList();
            });
    try (Engine engine = new Engine(config);
        Session session = engine.openSession("ann", Optional.empty())) {
      assertThatThrownBy(() -> session.check(Request.of("test", COPY.formatted("host:1", "id"))))
          .isInstanceOf(ScriptException.class)
          .hasMessageContaining("may not write topic 'kafka:host:1/out'");
    }
    assertThat(asked)
        .contains(
            new Access(Access.Kind.READ_TOPIC, "kafka:host:1/in"),
            new Access(Access.Kind.READ_TOPIC, "kafka:host:1/more"));
  }

  @Test
  void aPlanShowsNoPassword() throws Exception {
    TestBroker.create(1, "guarded");
    try (Session session = TestEngine.session(home)) {

      assertThat(
              TestEngine.rows(
                      session,
                      """
                      load kafka.`guarded` where kafka.bootstrap.servers="%s" and stream="true"
                        and kafka.ssl.key.password="hunter31" and kafka.sasl.jaas.config='x password=hunter32;' as feed;
                      !explain feed;
                      """
                          .formatted(TestBroker.ADDRESS))
                  .toString())
          .contains("kafka.ssl.key.password")
          .doesNotContain("hunter3");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'''Login required password=\"hunter21\";''' and typo='x'",
        "\"Login required password=\\\"hunter22\\\";\" and typo='x'",
        "'Login required password=hunter23 hunter23;'"
      })
  void aPasswordInALoginIsMasked(String login) throws IOException {
    try (Session session = TestEngine.session(home)) {

      assertThat(
              TestEngine.error(
                  session,
                  "load kafka.`t` where kafka.bootstrap.servers='%s' and kafka.security.protocol='SASL_PLAINTEXT' and kafka.sasl.jaas.config=%s as t;"
                      .formatted(TestBroker.ADDRESS, login)))
          .contains("***")
          .doesNotContain("hunter2");
    }
  }
}

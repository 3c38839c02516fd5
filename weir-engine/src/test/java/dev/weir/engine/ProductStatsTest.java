package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.engine.script.Progress;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the product statistics example on a real broker, beside a plain loop over the same records.
 */
class ProductStatsTest {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneOffset.ofHours(8));
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final List<String> NUMBERS =
      List.of(
          ("display_ct click_ct favor_ct cart_ct order_sku_num order_amount order_ct payment_amount "
                  + "paid_order_ct refund_order_ct refund_amount comment_ct good_comment_ct")
              .split(" "));

  @TempDir static Path home;

  private final Map<String, Map<String, BigDecimal>> totals = new TreeMap<>();
  private final Set<String> countedOrders = new HashSet<>();

  @BeforeAll
  static void fill() throws Exception {
    TestBroker.create(3, "dwd_page_log", "dwd_cart_info", "dwm_order_wide");
    TestBroker.create(2, "dwd_favor_info", "dwm_payment_wide");
    TestBroker.create(1, "dwd_order_refund_info", "dwd_comment_info");
    try (Session session = TestEngine.session(home)) {
      run(session, "product_stats_fill", Map.of());
      TestEngine.rows(
          session,
          """
          select '2025-03-01 11:30:05' as create_time, '9001' as order_id, '7' as sku_id, 2 as sku_num,
            69.98 as split_total_amount as lone_order;
          save append lone_order as kafka.`dwm_order_wide` where kafka.bootstrap.servers="%s";
          """
              .formatted(TestBroker.ADDRESS));
    }
  }

  private static List<String> run(Session session, String example, Map<String, String> given)
      throws IOException {
    Map<String, String> variables = new HashMap<>(given);
    variables.put("brokers", TestBroker.ADDRESS);
    Source script =
        new Source(example, Files.readString(Path.of("../examples", example + ".byzer")));
    return TestEngine.rows(
        session, new Request(script, variables, Optional.empty(), Progress.SILENT));
  }

  /** In small batches the busy topics lag far behind the quiet ones, and no row may become late. */
  @ParameterizedTest
  @CsvSource({"sql, 700", "reduce, 1000000"})
  void givesTheReferenceRows(String form, String batch) throws IOException {
    try (Session session = TestEngine.session(home)) {
      List<String> best =
          run(session, "product_stats", Map.of("form", form, "batch", batch, "until", "end"));
      assertThat(best).hasSize(3);

      Map<String, Map<String, BigDecimal>> saved = new TreeMap<>();
      for (String line : TestEngine.rows(session, "select * from saved as result;")) {
        JsonNode row = JSON.readTree(line);
        Map<String, BigDecimal> numbers = new TreeMap<>();
        NUMBERS.forEach(name -> numbers.put(name, row.get(name).decimalValue().setScale(2)));
        assertThat(saved.put(row.get("stt").asText() + " " + row.get("sku_id").asText(), numbers))
            .isNull();
      }
      Map<String, Map<String, BigDecimal>> expected = reference();
      assertThat(saved).hasSameSizeAs(expected).hasSizeGreaterThan(1000);
      expected.forEach(
          (group, numbers) -> assertThat(saved.get(group)).as(group).isEqualTo(numbers));

      assertThat(
              TestEngine.rows(session, "select * from saved where stt > '2025-03-01 11:20' as r;"))
          .containsExactly(
              """
              {"stt":"2025-03-01 11:30:00","edt":"2025-03-01 11:30:10","sku_id":"7",\
              "sku_name":"Tea no. 7","sku_price":34.99,"spu_id":"4","spu_name":"Keemun",\
              "tm_id":"2","tm_name":"Otter","category3_id":"2","category3_name":"Black tea",\
              "display_ct":0,"click_ct":0,"favor_ct":0,"cart_ct":0,"order_sku_num":2,\
              "order_amount":69.98,"order_ct":1,"payment_amount":0.00,"paid_order_ct":0,\
              "refund_order_ct":0,"refund_amount":0.00,"comment_ct":0,"good_comment_ct":0,\
              "ts":1740799810000}\
              """);
      assertThat(
              TestEngine.rows(
                  session, "select distinct sku_id from saved where sku_name is null as r;"))
          .containsExactly("{\"sku_id\":\"13\"}");
    }
  }

  @Test
  void theEventsRepeatOrdersWithinAWindow() throws IOException {
    reference();
    assertThat(countedOrders.stream().filter(order -> order.startsWith("order_ct")))
        .hasSizeLessThan(events("dwm_order_wide").size());
  }

  private Map<String, Map<String, BigDecimal>> reference() throws IOException {
    for (JsonNode log : events("dwd_page_log")) {
      long second = log.get("ts").asLong() / 1000;
      JsonNode page = log.get("page");
      if (page.get("page_id").asText().equals("good_detail") && isSku(page)) {
        add(group(second, page.get("item")), "click_ct", BigDecimal.ONE);
      }
      for (JsonNode display : log.get("displays")) {
        if (isSku(display)) {
          add(group(second, display.get("item")), "display_ct", BigDecimal.ONE);
        }
      }
    }
    events("dwd_favor_info").forEach(favor -> add(group(favor), "favor_ct", BigDecimal.ONE));
    events("dwd_cart_info").forEach(cart -> add(group(cart), "cart_ct", BigDecimal.ONE));
    for (JsonNode line : events("dwm_order_wide")) {
      add(group(line), "order_sku_num", line.get("sku_num").decimalValue());
      addOrder(line, "order_ct", "order_amount", "split_total_amount");
    }
    events("dwm_payment_wide")
        .forEach(line -> addOrder(line, "paid_order_ct", "payment_amount", "split_total_amount"));
    events("dwd_order_refund_info")
        .forEach(line -> addOrder(line, "refund_order_ct", "refund_amount", "refund_amount"));
    for (JsonNode comment : events("dwd_comment_info")) {
      add(group(comment), "comment_ct", BigDecimal.ONE);
      if (comment.get("appraise").asText().equals("1201")) {
        add(group(comment), "good_comment_ct", BigDecimal.ONE);
      }
    }
    return totals;
  }

  private static List<JsonNode> events(String topic) throws IOException {
    List<JsonNode> events = new ArrayList<>();
    for (ConsumerRecord<String, String> record : TestBroker.records(topic)) {
      events.add(JSON.readTree(record.value()));
    }
    assertThat(events).as(topic).isNotEmpty();
    return events;
  }

  private static boolean isSku(JsonNode item) {
    return item.get("item_type").asText().equals("sku_id");
  }

  private static String group(JsonNode event) {
    String time =
        Stream.of("create_time", "payment_create_time")
            .filter(event::has)
            .findFirst()
            .orElseThrow();
    return group(
        TIME.parse(event.get(time).asText(), Instant::from).getEpochSecond(), event.get("sku_id"));
  }

  private static String group(long second, JsonNode sku) {
    return TIME.format(Instant.ofEpochSecond(second - second % 10)) + " " + sku.asText();
  }

  private void addOrder(JsonNode line, String count, String amount, String field) {
    add(group(line), amount, line.get(field).decimalValue());
    if (countedOrders.add(count + " " + group(line) + " " + line.get("order_id").asText())) {
      add(group(line), count, BigDecimal.ONE);
    }
  }

  private void add(String group, String number, BigDecimal amount) {
    Map<String, BigDecimal> numbers = totals.computeIfAbsent(group, key -> new TreeMap<>());
    NUMBERS.forEach(name -> numbers.putIfAbsent(name, new BigDecimal("0.00")));
    numbers.merge(number, amount, BigDecimal::add);
  }
}

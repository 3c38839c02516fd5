package dev.weir.bench.events;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A shop's seven topics: an event every 2 ms, less than 2 s out of order, over 800 products whose
 * popularity follows Zipf's law.
 */
public final class ShopEvents implements Events {
  private static final int SKUS = 800;
  private static final int SPUS = 200;
  private static final int TRADEMARKS = 25;
  private static final int CATEGORIES = 40;
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);

  private final SplittableRandom random = new SplittableRandom(3);
  private final double[] shareUpToRank =
      IntStream.rangeClosed(1, SKUS).mapToDouble(rank -> Math.pow(rank, -1.1)).toArray();
  private long order = 9_200_000_000_000_000L;
  private long paidOrder = order;

  public ShopEvents() {
    Arrays.parallelPrefix(shareUpToRank, Double::sum);
  }

  @Override
  public void write(long number, Topics topics) throws IOException {
    long now = START_MILLIS + 2 * number;
    int perMille = random.nextInt(1000);
    if (perMille < 600) {
      topics.add("pages", pageView(now));
    } else if (perMille < 655) {
      topics.add(
          "favors", "{\"user_id\":\"" + user() + "\",\"sku_id\":\"" + sku() + "\"" + created(now));
    } else if (perMille < 760) {
      topics.add(
          "carts",
          "{\"user_id\":"
              + user()
              + ",\"sku_id\":"
              + sku()
              + ",\"sku_num\":"
              + random.nextInt(1, 5)
              + created(now));
    } else if (perMille < 880) {
      topics.add("orders", orderLine(now));
    } else if (perMille < 970) {
      topics.add("payments", paymentLine(now));
    } else if (perMille < 978) {
      topics.add("refunds", aboutPastOrder() + ",\"refund_amount\":" + money() + created(now));
    } else {
      topics.add(
          "comments",
          aboutPastOrder()
              + ",\"appraise\":\""
              + Math.max(1201, random.nextInt(1199, 1205))
              + "\""
              + created(now));
    }
  }

  private String pageView(long now) {
    StringJoiner displays = new StringJoiner(",", "\"displays\":[", "],").setEmptyValue("");
    for (int place = random.nextInt(3) == 0 ? random.nextInt(1, 6) : 0; place > 0; place--) {
      displays.add(
          "{"
              + item(random.nextInt(7) == 0 ? "activity_id" : "sku_id")
              + ",\"order\":"
              + place
              + "}");
    }
    return "{\"common\":{\"mid\":\"mid_"
        + random.nextInt(50_000)
        + "\",\"uid\":\""
        + user()
        + "\"},\"page\":{"
        + page()
        + ",\"during_time\":"
        + random.nextInt(20_000)
        + "},"
        + displays
        + "\"ts\":"
        + (now - random.nextInt(1999))
        + "}";
  }

  private String page() {
    return switch (random.nextInt(20)) {
      case 0, 1, 2, 3, 4 -> "\"page_id\":\"home\"";
      case 5, 6, 7 -> "\"page_id\":\"good_list\",\"item\":\"电饭煲\",\"item_type\":\"keyword\"";
      case 8 -> "\"page_id\":\"comment\"," + item("sku_id");
      case 9 -> "\"page_id\":\"good_detail\"," + item("spu_id");
      default -> "\"page_id\":\"good_detail\"," + item("sku_id");
    };
  }

  private String item(String type) {
    return "\"item\":\"" + sku() + "\",\"item_type\":\"" + type + "\"";
  }

  /** An order has two lines on average, which may name the same product. */
  private String orderLine(long now) {
    order += random.nextInt(2);
    return "{\"order_id\":"
        + order
        + ",\"sku_id\":"
        + sku()
        + ",\"sku_num\":"
        + random.nextInt(1, 4)
        + ",\"order_price\":"
        + money()
        + amounts()
        + created(now);
  }

  private String paymentLine(long now) {
    paidOrder += random.nextInt(2);
    return "{\"order_id\":"
        + paidOrder
        + ",\"sku_id\":"
        + sku()
        + amounts()
        + ",\"order_create_time\":\""
        + time(now - 60_000)
        + "\",\"payment_create_time\":\""
        + time(now)
        + "\"}";
  }

  private String aboutPastOrder() {
    return "{\"order_id\":\""
        + (paidOrder - random.nextInt(150))
        + "\",\"sku_id\":\""
        + sku()
        + "\"";
  }

  private String amounts() {
    return ",\"total_amount\":" + money() + ",\"split_total_amount\":" + money();
  }

  private String created(long now) {
    return ",\"create_time\":\"" + time(now) + "\"}";
  }

  /** Dropping the milliseconds makes it up to a second earlier still. */
  private String time(long now) {
    return CLOCK.format(Instant.ofEpochMilli(now - random.nextInt(999)));
  }

  private BigDecimal money() {
    return BigDecimal.valueOf(random.nextInt(100, 1_500_000), 2);
  }

  private int user() {
    return random.nextInt(20_000);
  }

  private int sku() {
    int found = Arrays.binarySearch(shareUpToRank, random.nextDouble(shareUpToRank[SKUS - 1]));
    int rank = found < 0 ? -found - 1 : found;
    return 1 + rank * 331 % SKUS;
  }

  @Override
  public void writeDimensions(Topics tables) throws IOException {
    writeTable(
        tables,
        "skus",
        SKUS,
        id ->
            "\"SKU_NAME\":\"商品 %d\",\"PRICE\":\"%s\",\"SPU_ID\":\"%d\",\"TM_ID\":\"%d\",\"CATEGORY3_ID\":\"%d\""
                .formatted(
                    id,
                    money(),
                    1 + id % SPUS,
                    1 + random.nextInt(TRADEMARKS),
                    1 + random.nextInt(CATEGORIES)));
    writeTable(tables, "spus", SPUS, id -> "\"SPU_NAME\":\"Range " + id + "\"");
    writeTable(tables, "trademarks", TRADEMARKS, id -> "\"TM_NAME\":\"Maker " + id + "\"");
    writeTable(tables, "categories", CATEGORIES, id -> "\"NAME\":\"Aisle " + id + "\"");
  }

  /** Some ids are left out, so that the joins must be outer ones. */
  private static void writeTable(Topics tables, String table, int ids, IntFunction<String> fields)
      throws IOException {
    for (int id = 1; id <= ids; id++) {
      if (id % 23 != 0) {
        tables.add(table, "{\"ID\":\"" + id + "\"," + fields.apply(id) + "}");
      }
    }
  }
}

package dev.weir.engine.core;

import com.google.common.base.Splitter;
import dev.weir.lang.options.Option;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Reads the numbers in options. Each method refuses with {@link IllegalArgumentException}. */
public final class Numbers {
  public static final String LIST = "numbers with commas between them";

  private Numbers() {}

  public static Option<Double> option(String name, String description) {
    return Option.parsed(name, description, "a number", Numbers::parse);
  }

  /** Takes {@code inf} and {@code -inf} too. */
  public static double parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "inf", "+inf", "infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> new BigDecimal(text.strip()).doubleValue();
    };
  }

  public static List<Double> parseList(String text) {
    return Splitter.on(',').splitToStream(text).map(Numbers::parse).toList();
  }
}

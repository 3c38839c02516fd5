package dev.weir.engine.core;

import com.google.common.base.Preconditions;
import dev.weir.lang.options.Option;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads a length of time, such as {@code 10 minutes} or {@code 7d}. */
public final class Durations {
  private static final Pattern LENGTH = Pattern.compile("\\s*(\\d{1,9})\\s*([a-z]*)\\s*");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms|milliseconds?",
          ChronoUnit.MILLIS,
          "s|secs?|seconds?",
          ChronoUnit.SECONDS,
          "m|mins?|minutes?",
          ChronoUnit.MINUTES,
          "h|hours?",
          ChronoUnit.HOURS,
          "d|days?",
          ChronoUnit.DAYS);
  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final String VALUES =
      "a time up to 100 years, such as \"30 seconds\", \"10 minutes\" or \"7 days\"";

  private Durations() {}

  /** Declares an option that holds a length of time, with its unit. */
  public static Option<Duration> option(String name, String description) {
    return Option.parsed(name, description, VALUES, Durations::parse);
  }

  /** Likewise, where a bare number counts seconds, as it does for a stream's duration. */
  public static Option<Duration> intervalOption(String name, String description) {
    return Option.parsed(
        name,
        description,
        VALUES,
        text -> parse(StringUtils.isNumeric(text.strip()) ? text + "s" : text));
  }

  private static Duration parse(String text) {
    Matcher length = LENGTH.matcher(text.toLowerCase(Locale.ROOT));
    Preconditions.checkArgument(length.matches());
    return UNITS.entrySet().stream()
        .filter(unit -> length.group(2).matches(unit.getKey()))
        .map(unit -> Duration.of(Long.parseLong(length.group(1)), unit.getValue()))
        .filter(parsed -> parsed.compareTo(LONGEST) <= 0)
        .findFirst()
        .orElseThrow(IllegalArgumentException::new);
  }
}

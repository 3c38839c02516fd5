package dev.weir.engine.core;

import com.google.common.base.Preconditions;
import dev.weir.lang.options.Option;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a length of time, such as {@code 10 minutes}. */
public final class Durations {
  private static final Pattern LENGTH = Pattern.compile("\\s*(\\d{1,9})\\s*([a-z]*?)s?\\s*");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "millisecond",
          ChronoUnit.MILLIS,
          "second",
          ChronoUnit.SECONDS,
          "",
          ChronoUnit.SECONDS,
          "minute",
          ChronoUnit.MINUTES,
          "hour",
          ChronoUnit.HOURS,
          "day",
          ChronoUnit.DAYS);
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  /** Declares an option that holds a length of time. A bare number counts seconds. */
  public static Option<Duration> option(String name, String description) {
    return Option.parsed(
        name,
        description,
        "a time up to 100 years, such as \"30 seconds\", \"10 minutes\" or \"7 days\"",
        Durations::parse);
  }

  private static Duration parse(String text) {
    Matcher length = LENGTH.matcher(text.toLowerCase(Locale.ROOT));
    Preconditions.checkArgument(length.matches() && UNITS.containsKey(length.group(2)));
    Duration parsed = Duration.of(Long.parseLong(length.group(1)), UNITS.get(length.group(2)));
    Preconditions.checkArgument(parsed.compareTo(LONGEST) <= 0);
    return parsed;
  }
}

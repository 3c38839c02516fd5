package dev.weir.engine.runtime.builtins;

import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.network.util.JavaUtils;
import org.joda.time.DateTimeZone;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;

/** The functions on times, which are milliseconds since 1970. */
public final class TimeFunctions {
  private TimeFunctions() {}

  @SqlFunction(
      call = "parseDateAsLong(text, pattern)",
      gives = "a time in milliseconds, by a Joda pattern in the session's zone",
      alsoTakes = SqlFunction.Context.TIME_ZONE)
  public static long parse(String text, String pattern, String zone) {
    return format(pattern, zone).parseMillis(text);
  }

  @SqlFunction(
      call = "parseLongAsDate(milliseconds, pattern)",
      gives = "a time as text, by a Joda pattern in the session's zone",
      alsoTakes = SqlFunction.Context.TIME_ZONE)
  public static String print(long milliseconds, String pattern, String zone) {
    return format(pattern, zone).print(milliseconds);
  }

  private static DateTimeFormatter format(String pattern, String zone) {
    return DateTimeFormat.forPattern(pattern)
        .withLocale(Locale.US)
        .withZone(DateTimeZone.forID(zone));
  }

  @SqlFunction(
      call = "timeAgo(length)",
      gives = "the script's time less a length such as 90s, 2h or 1d, in milliseconds",
      alsoTakes = SqlFunction.Context.NOW)
  public static long ago(String length, long now) {
    return minus(now, length);
  }

  @SqlFunction(call = "timePlus(milliseconds, length)", gives = "a time that much later")
  public static long plus(long milliseconds, String length) {
    return Math.addExact(milliseconds, millisecondsOf(length));
  }

  @SqlFunction(call = "timeMinus(milliseconds, length)", gives = "a time that much earlier")
  public static long minus(long milliseconds, String length) {
    return Math.subtractExact(milliseconds, millisecondsOf(length));
  }

  private static long millisecondsOf(String length) {
    Inputs.require(
        !StringUtils.isNumeric(length.strip()),
        "the length '%s' needs a unit, as in 90s, 2h or 1d",
        length);
    return JavaUtils.timeStringAsMs(length);
  }

  @SqlFunction(
      call = "sleep(milliseconds)",
      gives = "empty text, after waiting that long in each row",
      deterministic = false)
  public static String sleep(long milliseconds) throws InterruptedException {
    Thread.sleep(milliseconds);
    return "";
  }
}

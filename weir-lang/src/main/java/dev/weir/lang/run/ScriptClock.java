package dev.weir.lang.run;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;

/** The one moment that a script takes for "now". */
@FunctionalInterface
public interface ScriptClock {
  Instant now(ZoneId sessionZone);

  static ScriptClock at(Instant instant) {
    return zone -> instant;
  }

  /**
   * Reads a date, or a date and time with an optional offset. Without an offset it is meant in the
   * session's zone, even if the script goes on to change that.
   *
   * @throws DateTimeParseException if the text is none of these
   */
  static ScriptClock parse(String time) {
    String iso = time.strip().replaceFirst(" ", "T");
    TemporalAccessor parsed =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            iso.contains("T") ? iso : iso + "T00:00", Instant::from, LocalDateTime::from);
    return parsed instanceof LocalDateTime local
        ? zone -> local.atZone(zone).toInstant()
        : at((Instant) parsed);
  }
}

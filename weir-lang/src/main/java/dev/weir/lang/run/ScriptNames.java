package dev.weir.lang.run;

import dev.weir.lang.template.Names;
import dev.weir.lang.template.Text;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;

/** Everything that a reference can name: variables, then built-ins, and Spark's settings. */
final class ScriptNames implements Names {
  private final Environment environment;
  private final Backend backend;
  private final Map<String, Supplier<Object>> builtIns;

  ScriptNames(Environment environment, Backend backend) {
    this.environment = environment;
    this.backend = backend;
    this.builtIns =
        Map.of(
            "date", this::date,
            "today", () -> day(0),
            "yesterday", () -> day(-1),
            "tomorrow", () -> day(1),
            "theDayBeforeYesterday", () -> day(-2),
            "HOME", environment::home,
            "OWNER", environment::owner);
  }

  @Override
  public Optional<Object> find(String name) {
    return find(name, environment.variables().find(name));
  }

  @Override
  public Optional<Object> findDefinedLater(String name) {
    return find(name, environment.variables().findFirst(name));
  }

  private Optional<Object> find(String name, Optional<Text> variable) {
    // Setting a conf leaves an empty variable of its name, so the setting comes first.
    Optional<Object> setting =
        name.contains(".") ? backend.setting(name).map(Object.class::cast) : Optional.empty();
    return setting
        .or(() -> variable)
        .or(() -> Optional.ofNullable(builtIns.get(name)).map(Supplier::get));
  }

  @Override
  public Collection<String> all() {
    return Stream.concat(environment.variables().names(), builtIns.keySet().stream()).toList();
  }

  private DateTime date() {
    ZoneId zone = backend.timeZone();
    return new DateTime(
        environment.clock().now(zone).toEpochMilli(),
        DateTimeZone.forTimeZone(TimeZone.getTimeZone(zone.normalized())));
  }

  private String day(int daysAhead) {
    return date().toLocalDate().plusDays(daysAhead).toString();
  }
}

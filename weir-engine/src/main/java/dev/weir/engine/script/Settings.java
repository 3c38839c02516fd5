package dev.weir.engine.script;

import dev.weir.engine.catalyst.SparkOptionNames;
import dev.weir.engine.catalyst.aggregate.LiveAggregateStrategy;
import dev.weir.engine.catalyst.comet.ChooseNative;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Rendered;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Stream;

/** The rules for {@code set ... where type="conf"}. */
final class Settings {
  static final String TIME_ZONE = "spark.sql.session.timeZone";

  /** Spark reads this from the running thread, not from the session. */
  static final String POOL = "spark.scheduler.pool";

  private Settings() {}

  /** Checks what can be checked without Spark. */
  static void check(Rendered key, Rendered value) {
    if (key.text().equals(FastPaths.SETTING) && !value.text().matches("(?i)true|false")) {
      throw new ScriptException(value.position(), FastPaths.SETTING + " takes true or false");
    }
    if (key.text().equals(ChooseNative.SETTING)
        && !ChooseNative.CHOICES.contains(value.text().toLowerCase(Locale.ROOT))) {
      throw new ScriptException(
          value.position(), ChooseNative.SETTING + " takes auto, always or never");
    }
    if (key.text().equals(TIME_ZONE)) {
      try {
        zone(value.text());
      } catch (DateTimeException unknown) {
        throw new ScriptException(
            value.position(),
            Suggestions.unknown("time zone", value.text(), ZoneId.getAvailableZoneIds()));
      }
    }
  }

  /** Spark accepts any key, so a misspelt one would quietly do nothing. */
  static void refuseMisspelt(Rendered key) {
    Collection<String> known =
        Stream.concat(
                SparkOptionNames.settings().stream(),
                Stream.of(
                    FastPaths.SETTING, ChooseNative.SETTING, LiveAggregateStrategy.MEMORY_SETTING))
            .toList();
    if (key.text().matches("(spark\\.sql|weir)\\..*")
        && !known.contains(key.text())
        && !Suggestions.didYouMean(key.text(), known).isEmpty()) {
      throw new ScriptException(key.position(), Suggestions.unknown("setting", key.text(), known));
    }
  }

  static void apply(Workspace workspace, String key, String value) {
    if (!key.equals(POOL)) {
      workspace.spark().conf().set(key, value);
    }
  }

  /** Reads a zone as Spark does, which allows an offset such as "+8:00". */
  static ZoneId zone(String name) {
    return ZoneId.of(name.replaceFirst("([+-])(\\d):", "$10$2:"), ZoneId.SHORT_IDS);
  }
}

package dev.weir.engine.catalyst.time;

import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;

/** Names time zones for libraries that know fewer spellings than Spark. */
public final class ZoneNames {
  private ZoneNames() {}

  /** Returns the session's time zone by a name that Arrow and Joda know. */
  public static String of(SQLConf settings) {
    ZoneId zone = DateTimeUtils.getZoneId(settings.sessionLocalTimeZone()).normalized();
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }
}

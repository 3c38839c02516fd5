package dev.weir.engine.runtime.grid;

import java.text.ParseException;
import java.time.DateTimeException;
import org.apache.spark.sql.catalyst.util.TimestampFormatter;
import org.jspecify.annotations.Nullable;

/** A pattern for dates or timestamps that the options give, or the lack of one. */
record TimePattern(@Nullable TimestampFormatter formatter) {
  boolean isAbsent() {
    return formatter == null;
  }

  /** Returns the microseconds of a written cell that matches, and otherwise null. */
  @Nullable Long read(Cells cells, int place) {
    if (formatter == null || cells.kind(place) != Cells.Kind.WRITTEN) {
      return null;
    }
    String value = cells.value(place).strip();
    try {
      // The first test costs no exception, and the second is the stricter.
      return formatter.parseOptional(value).isDefined() ? formatter.parse(value) : null;
    } catch (ParseException | DateTimeException misfit) {
      return null;
    }
  }
}

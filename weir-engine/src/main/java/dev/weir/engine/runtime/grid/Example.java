package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.Place;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A value that a message may have to show, and where it is. */
record Example(String value, Place place) implements Serializable {
  static @Nullable Example earlier(@Nullable Example first, @Nullable Example second) {
    return first != null ? first : second;
  }

  BadDataException bad(String column, String fault, String advice) {
    return place.bad("'%s' in column %s %s".formatted(value, column, fault), advice);
  }
}

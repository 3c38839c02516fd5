package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.Place;

/** What is wrong with a row or a value, and what may help. */
public record Complaint(String reason, String advice) {
  public BadDataException at(Place place) {
    return place.bad(reason, advice);
  }
}

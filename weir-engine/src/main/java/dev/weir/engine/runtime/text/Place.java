package dev.weir.engine.runtime.text;

import java.io.Serializable;

/** Where a record lies. Its line may be costly to find, so that waits until a message needs it. */
public interface Place extends Serializable {
  BadDataException bad(String reason, String advice);
}

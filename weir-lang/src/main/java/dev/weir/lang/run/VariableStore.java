package dev.weir.lang.run;

import dev.weir.lang.template.Text;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The variables of one session, or of the application. Scripts may share it across threads. */
public final class VariableStore {
  private final Map<String, Text> values = new ConcurrentHashMap<>();

  Map<String, Text> values() {
    return values;
  }
}

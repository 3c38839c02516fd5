package dev.weir.lang.run;

import dev.weir.lang.errors.Secrets;
import dev.weir.lang.template.Text;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The variables of one session, or of the application. Scripts may share it across threads. */
public final class VariableStore {
  private final Map<String, Text> values = new ConcurrentHashMap<>();

  Map<String, Text> values() {
    return values;
  }

  public void putAll(Map<String, Text> variables) {
    values.putAll(variables);
  }

  public VariableStore copy() {
    VariableStore copy = new VariableStore();
    copy.putAll(values);
    return copy;
  }

  /** Returns each value as it reads, by name. */
  public Map<String, String> previews() {
    return values.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey,
                each -> each.getValue().isHidden() ? "***" : each.getValue().preview()));
  }

  /** Has the values masked that are hidden from queries, or named like a password. */
  public void addSecretsTo(Secrets secrets) {
    values.forEach((name, value) -> {
      if (value.isHidden() || Secrets.isSecretName(name)) {
        secrets.add(value.preview());
      }
    });
  }
}

package dev.weir.engine.core;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.lang.options.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes the operators, in the tables that Byzer's clients build their forms from. */
public final class OperatorTables {
  private OperatorTables() {}

  public static Step list(Catalog catalog) {
    return Step.ofRows(
        List.of("name", "algType", "sparkCompatibility", "doc", "docType"),
        catalog.transforms().all().stream()
            .map(operator ->
                List.of(operator.name(), operator.type(), "4.1", operator.description(), "text"))
            .toList());
  }

  public static Step example(Transform operator) {
    return Step.ofRows(
        List.of("name", "value"),
        List.of(
            List.of("name", operator.name()),
            List.of("codeExample", operator.example()),
            List.of("codeType", "sql"),
            List.of("doc", operator.description()),
            List.of("docType", "text")));
  }

  public static Step parameters(Transform operator) {
    Set<String> grouped = operator.parameters();
    Map<String, String> defaults = operator.defaults();
    List<List<String>> rows = new ArrayList<>();
    for (Option<?> option : operator.options().declared()) {
      String name = (grouped.contains(option.name()) ? "fitParam.[group]." : "") + option.name();
      String usual = defaults.getOrDefault(option.name(), "");
      rows.add(
          List.of(
              name,
              option.description(),
              usual.isEmpty() ? "(undefined)" : "(default: " + usual + ")",
              form(option, usual)));
    }
    return Step.ofRows(List.of("param", "description", "value", "extra"), rows);
  }

  private static String form(Option<?> option, String usual) {
    ObjectNode form =
        JsonNodeFactory.instance
            .objectNode()
            .put("name", option.name())
            .put("tpe", "Text")
            .put("value", usual);
    form.putObject("extra")
        .put("doc", option.description())
        .put("label", option.name())
        .putObject("options")
        .put("valueType", option.values())
        .put("required", "false")
        .put("defaultValue", usual)
        .put("currentValue", usual)
        .put("derivedType", "NONE");
    return form.toString();
  }
}

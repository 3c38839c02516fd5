package dev.weir.engine.jdbc;

import dev.weir.engine.runtime.jdbc.Field;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;

/** Finds a database's column by a name from a script. */
final class Columns {
  private Columns() {}

  static Field named(List<Field> fields, Rendered name) {
    return named(fields, name.text(), name.position());
  }

  /** Letter case matters only between columns that differ in nothing else. */
  static Field named(List<Field> fields, String name, Position place) {
    List<Field> alike =
        fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).toList();
    return alike.stream()
        .filter(field -> alike.size() == 1 || field.name().equals(name))
        .findFirst()
        .orElseThrow(() ->
            new ScriptException(
                place,
                "in the database's table, "
                    + Suggestions.unknownChoice("column", name, names(fields))));
  }

  static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }
}

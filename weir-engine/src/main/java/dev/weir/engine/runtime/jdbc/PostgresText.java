package dev.weir.engine.runtime.jdbc;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Writes values as PostgreSQL reads them from text. */
final class PostgresText {
  private PostgresText() {}

  static String of(Object value) {
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof List<?> elements) {
      return elements.stream()
          .map(element -> element == null ? "NULL" : quoted(of(element)))
          .collect(Collectors.joining(",", "{", "}"));
    }
    return value.toString();
  }

  private static String quoted(String element) {
    return '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}

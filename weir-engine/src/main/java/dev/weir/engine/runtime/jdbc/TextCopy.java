package dev.weir.engine.runtime.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

/** COPY's text format, which serves every type. */
final class TextCopy implements Copy.Format {
  private final StringBuilder part = new StringBuilder();

  @Override
  public String name() {
    return "text";
  }

  @Override
  public void add(Values row) {
    for (int column = 0; column < row.width(); column++) {
      Object value = row.get(column);
      part.append(value == null ? "\\N" : escaped(PostgresText.of(value)));
      part.append(column == row.width() - 1 ? '\n' : '\t');
    }
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  @Override
  public int size() {
    return part.length();
  }

  @Override
  public byte[] take() {
    byte[] bytes = part.toString().getBytes(UTF_8);
    part.setLength(0);
    return bytes;
  }
}

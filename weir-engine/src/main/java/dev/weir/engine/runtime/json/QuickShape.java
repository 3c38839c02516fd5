package dev.weir.engine.runtime.json;

import static dev.weir.engine.runtime.json.JsonBytes.DECLINED;

import dev.weir.engine.runtime.bytes.PlainNumber;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Notes values in a {@link Shape}, straight from {@link JsonBytes}. What it has noted of a record
 * that it then declines, Jackson's reading notes too, unless the record is malformed.
 */
final class QuickShape extends JsonBytes.Taker {
  private final Shape shape;
  private final int depth;
  private final PlainNumber number = new PlainNumber();
  private boolean hasText;
  private @Nullable JsonKeys keys;
  private @Nullable QuickShape elements;

  QuickShape(Shape shape, int depth) {
    this.shape = shape;
    this.depth = depth;
  }

  @Override
  int take(byte[] bytes, int at) {
    byte first = bytes[at];
    if (first == '"') {
      if (!hasText) {
        shape.add(DataTypes.StringType);
        hasText = true;
      }
      return JsonBytes.restOfText(bytes, at + 1);
    }
    if (first <= '9') {
      return takeNumber(bytes, at);
    }
    if (JsonBytes.isContainer(first)) {
      return depth < JsonBytes.DEEPEST ? takeContainer(bytes, at) : DECLINED;
    }
    int end = JsonBytes.literal(bytes, at);
    if (end >= 0 && first != 'n') {
      shape.add(DataTypes.BooleanType);
    }
    return end;
  }

  private int takeNumber(byte[] bytes, int at) {
    int end = number.read(bytes, at, bytes.length, '.');
    if (end >= 0 && !JsonBytes.isExponent(bytes[end]) && shape.numbers().add(number)) {
      return end;
    }
    end = JsonBytes.number(bytes, at);
    if (end < 0) {
      return DECLINED;
    }
    char[] text = new String(bytes, at, end - at, StandardCharsets.ISO_8859_1).toCharArray();
    return shape.numbers().add(text, 0, text.length) ? end : DECLINED;
  }

  private int takeContainer(byte[] bytes, int at) {
    if (bytes[at] == '[') {
      if (elements == null) {
        elements = new QuickShape(shape.elements(), depth + 1);
      }
      return JsonBytes.array(bytes, at, elements);
    }
    if (keys == null) {
      shape.fields();
      keys = new JsonKeys(name -> new QuickShape(shape.field(name), depth + 1));
    }
    return keys.object(bytes, at);
  }
}

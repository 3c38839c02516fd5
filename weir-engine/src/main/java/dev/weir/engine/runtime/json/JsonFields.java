package dev.weir.engine.runtime.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one kind of object. Records mostly list them in one order, so each name is first
 * compared, as bytes, with the one that came next last time.
 */
final class JsonFields {
  /** Names can be data, as in a map, so only this many that nobody wants are learnt. */
  private static final int MOST_UNWANTED = 5000;

  /** A field; one that is not wanted has no reader. */
  static final class Field {
    final int ordinal;
    final JsonValues.@Nullable Reader reader;
    private final SerializedString name;
    private Field next = this;

    /** The number of the latest object that had this field. */
    private long latestObject;

    private Field(String name, int ordinal, JsonValues.@Nullable Reader reader) {
      this.name = new SerializedString(name);
      this.ordinal = ordinal;
      this.reader = reader;
    }

    String name() {
      return name.getValue();
    }
  }

  private final Map<String, Field> byName = new HashMap<>();
  private final Field start;
  private final int mostLearnt;
  private long objects;

  JsonFields(StructType wanted, Function<DataType, JsonValues.Reader> readerOf) {
    for (int ordinal = 0; ordinal < wanted.length(); ordinal++) {
      StructField field = wanted.fields()[ordinal];
      byName.put(field.name(), new Field(field.name(), ordinal, readerOf.apply(field.dataType())));
    }
    this.start = new Field("", -1, null);
    this.start.next = byName.computeIfAbsent("", name -> new Field(name, -1, null));
    this.mostLearnt = byName.size() + MOST_UNWANTED;
  }

  /** Begins an object, and returns what stands before its first field. */
  Field begin() {
    objects++;
    return start;
  }

  /** Tells whether the object has had this field before, and notes that it has now. */
  boolean repeats(Field field) {
    boolean repeats = field.latestObject == objects;
    field.latestObject = objects;
    return repeats;
  }

  /** Moves the parser to the next field's name, or returns null at the object's end. */
  @Nullable Field after(Field previous, JsonParser json) throws IOException {
    if (json.nextFieldName(previous.next.name)) {
      return previous.next;
    }
    if (json.currentToken() != JsonToken.FIELD_NAME) {
      return null;
    }
    Field field =
        byName.size() < mostLearnt
            ? byName.computeIfAbsent(json.currentName(), name -> new Field(name, -1, null))
            : byName.get(json.currentName());
    if (field == null) {
      return start;
    }
    previous.next = field;
    return field;
  }
}

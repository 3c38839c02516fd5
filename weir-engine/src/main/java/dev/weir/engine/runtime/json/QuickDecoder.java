package dev.weir.engine.runtime.json;

import static dev.weir.engine.runtime.json.JsonBytes.DECLINED;

import dev.weir.engine.runtime.bytes.IsoTime;
import dev.weir.engine.runtime.bytes.PlainNumber;
import dev.weir.engine.runtime.bytes.ZoneOffsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the values of one type into one place of a row, straight from {@link JsonBytes}. A text
 * is not copied out of the bytes. A rare type or spelling goes to the plain decoder, by itself.
 */
final class QuickDecoder extends JsonBytes.Taker {
  /** Decodes the bytes of one value, and tells whether it fits. */
  interface Plain {
    boolean read(byte[] value, InternalRow row, int ordinal);
  }

  /** What all the decoders of a schema share. */
  record Setting(JSONOptions options, Function<DataType, Plain> plainOf, ZoneOffsets zone) {}

  private final Setting setting;
  private final DataType type;
  private final InternalRow row;
  private final int ordinal;
  private final boolean takesIsoTimes;
  private final PlainNumber number = new PlainNumber();
  private final IsoTime time = new IsoTime();
  private @Nullable Plain plain;
  private @Nullable Fields fields;
  private @Nullable Elements elements;

  /** Fills a row from an object. */
  static final class Fields {
    private final InternalRow row;
    private final JsonKeys keys;

    Fields(StructType struct, InternalRow row, Setting setting) {
      Map<String, QuickDecoder> byName = new HashMap<>();
      for (int ordinal = 0; ordinal < struct.length(); ordinal++) {
        StructField field = struct.fields()[ordinal];
        byName.put(field.name(), new QuickDecoder(field.dataType(), row, ordinal, setting));
      }
      this.row = row;
      this.keys = new JsonKeys(byName::get);
    }

    int read(byte[] bytes, int at) {
      for (int ordinal = row.numFields() - 1; ordinal >= 0; ordinal--) {
        row.setNullAt(ordinal);
      }
      return keys.object(bytes, at);
    }
  }

  private static final class Elements extends JsonBytes.Taker {
    private final GenericInternalRow cell = new GenericInternalRow(1);
    private final List<@Nullable Object> taken = new ArrayList<>();
    private final QuickDecoder decoder;

    Elements(DataType type, Setting setting) {
      this.decoder = new QuickDecoder(type, cell, 0, setting);
    }

    @Override
    int take(byte[] bytes, int at) {
      cell.setNullAt(0);
      int end = decoder.take(bytes, at);
      taken.add(cell.genericGet(0));
      return end;
    }
  }

  private QuickDecoder(DataType type, InternalRow row, int ordinal, Setting setting) {
    this.setting = setting;
    this.type = type;
    this.row = row;
    this.ordinal = ordinal;
    JSONOptions options = setting.options;
    this.takesIsoTimes =
        (type instanceof DateType && options.dateFormatInRead().isEmpty())
            || (type instanceof TimestampType && options.timestampFormatInRead().isEmpty())
            || (type instanceof TimestampNTZType && options.timestampNTZFormatInRead().isEmpty());
  }

  /** The place in the row is null beforehand. */
  @Override
  int take(byte[] bytes, int at) {
    byte first = bytes[at];
    int end;
    if (first == '"') {
      end = takeText(bytes, at + 1);
    } else if (first == 'n') {
      return JsonBytes.literal(bytes, at);
    } else if (first == '{' && type instanceof StructType struct) {
      return takeStruct(struct, bytes, at);
    } else if (first == '[' && type instanceof ArrayType array) {
      return takeArray(array, bytes, at);
    } else {
      end =
          first <= '9' && type instanceof NumericType ? takeNumber(bytes, at) : takeWord(bytes, at);
    }
    return end >= 0 ? end : takePlainly(bytes, at);
  }

  private int takeText(byte[] bytes, int from) {
    int to = JsonBytes.plainText(bytes, from);
    if (bytes[to] != '"') {
      int end = type instanceof StringType ? JsonBytes.restOfText(bytes, to) : DECLINED;
      if (end >= 0) {
        row.update(ordinal, JsonBytes.unescaped(bytes, from, end - 1));
      }
      return end;
    }
    if (type instanceof StringType) {
      row.update(ordinal, UTF8String.fromBytes(bytes, from, to - from));
      return to + 1;
    }
    boolean fits =
        takesIsoTimes
            ? time.read(bytes, from, to) && time.put(type, setting.zone, row, ordinal)
            : (type instanceof LongType || type instanceof IntegerType)
                && takeNumber(bytes, from) == to;
    return fits ? to + 1 : DECLINED;
  }

  private int takeNumber(byte[] bytes, int at) {
    int end = number.read(bytes, at, bytes.length, '.');
    return end >= 0
            && !JsonBytes.isExponent(bytes[end])
            && !number.hasLeadingZero()
            && !number.isNegativeZero()
            && number.put(type, row, ordinal)
        ? end
        : DECLINED;
  }

  /** Takes a truth value, or a number that a column of text keeps as it is written. */
  private int takeWord(byte[] bytes, int at) {
    int end = JsonBytes.isContainer(bytes[at]) ? DECLINED : JsonBytes.value(bytes, at);
    if (end >= 0 && type instanceof StringType) {
      row.update(ordinal, UTF8String.fromBytes(bytes, at, end - at));
    } else if (end >= 0 && type instanceof BooleanType && bytes[at] > '9') {
      row.setBoolean(ordinal, bytes[at] == 't');
    } else {
      return DECLINED;
    }
    return end;
  }

  private int takeStruct(StructType struct, byte[] bytes, int at) {
    if (fields == null) {
      fields = new Fields(struct, new GenericInternalRow(struct.length()), setting);
    }
    int end = fields.read(bytes, at);
    // In an array the next element uses the same decoders.
    row.update(ordinal, new GenericInternalRow(((GenericInternalRow) fields.row).values().clone()));
    return end;
  }

  private int takeArray(ArrayType array, byte[] bytes, int at) {
    if (elements == null) {
      elements = new Elements(array.elementType(), setting);
    }
    elements.taken.clear();
    int end = JsonBytes.array(bytes, at, elements);
    row.update(ordinal, new GenericArrayData(elements.taken.toArray()));
    return end;
  }

  private int takePlainly(byte[] bytes, int at) {
    if (plain == null) {
      plain = setting.plainOf.apply(type);
    }
    int end = JsonBytes.value(bytes, at);
    return end >= 0 && plain.read(Arrays.copyOfRange(bytes, at, end), row, ordinal)
        ? end
        : DECLINED;
  }
}

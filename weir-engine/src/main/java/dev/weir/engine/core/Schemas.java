package dev.weir.engine.core;

import com.google.common.base.Preconditions;
import dev.weir.lang.options.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads types written in SQL, as {@code id bigint, tags array<string>}, or in Byzer's notation, as
 * {@code st(field(id,long))}.
 */
public final class Schemas {
  private static final Pattern NOTATION =
      Pattern.compile("\\s*(st|array|map)\\s*\\((.*)\\)\\s*", Pattern.DOTALL);
  private static final Pattern FIELD =
      Pattern.compile("\\s*field\\s*\\(([^,]+),(.*)\\)\\s*", Pattern.DOTALL);

  private static final int DEEPEST_NESTING = 100;

  private Schemas() {}

  /** Declares an option that holds a type. */
  public static Option<DataType> typeOption(String name, String description) {
    return Option.parsed(name, description, "a type, such as array<string>", Schemas::parse);
  }

  /** Declares an option that holds a table's columns. */
  public static Option<StructType> columnsOption(String name, String description) {
    return Option.parsed(
        name,
        description,
        "columns, such as \"id bigint, name string\"",
        text -> {
          if (parse(text) instanceof StructType columns) {
            return columns;
          }
          throw new IllegalArgumentException();
        });
  }

  private static DataType parse(String text) {
    int depth = 0;
    for (int at = 0; at < text.length(); at++) {
      depth += "(<".indexOf(text.charAt(at)) >= 0 ? 1 : ")>".indexOf(text.charAt(at)) >= 0 ? -1 : 0;
      Preconditions.checkArgument(depth <= DEEPEST_NESTING);
    }
    Matcher notation = NOTATION.matcher(text);
    if (!notation.matches()) {
      try {
        return text.strip().equals("decimal") ? DataTypes.DoubleType : DataType.fromDDL(text);
      } catch (Exception malformed) { // Spark throws a checked exception without declaring it.
        throw new IllegalArgumentException(malformed);
      }
    }
    List<String> parts = split(notation.group(2));
    if (notation.group(1).equals("st")) {
      return DataTypes.createStructType(parts.stream().map(Schemas::field).toList());
    }
    boolean isArray = notation.group(1).equals("array");
    Preconditions.checkArgument(parts.size() == (isArray ? 1 : 2));
    return isArray
        ? DataTypes.createArrayType(parse(parts.get(0)))
        : DataTypes.createMapType(parse(parts.get(0)), parse(parts.get(1)));
  }

  private static StructField field(String text) {
    Matcher field = FIELD.matcher(text);
    Preconditions.checkArgument(field.matches());
    return DataTypes.createStructField(field.group(1).strip(), parse(field.group(2)), true);
  }

  /** Splits at the commas that no parenthesis encloses. */
  private static List<String> split(String list) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int at = 0; at < list.length(); at++) {
      depth += list.charAt(at) == '(' ? 1 : list.charAt(at) == ')' ? -1 : 0;
      if (depth == 0 && list.charAt(at) == ',') {
        parts.add(list.substring(start, at));
        start = at + 1;
      }
    }
    parts.add(list.substring(start));
    return parts;
  }
}
